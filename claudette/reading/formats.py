"""Picks a reader by what a file holds. Its name only settles whether plain-looking text is Markdown."""

import re

from claudette.reading import limits
from claudette.reading.characters import decode
from claudette.reading.document import Extraction, LimitError, ReadError, Source

SUFFIXES = frozenset(
    {".txt", ".text", ".md", ".markdown", ".html", ".htm", ".xhtml", ".mhtml", ".mht", ".pdf", ".docx"}
)

_MARKDOWN = re.compile(r"\]\(|\]\[|\*\*\w|\n#{1,6} |\n(?:===|---)|\| ?:?---|\d\\\. |__[^\W_]")
_HTML = re.compile(r"\s*<(?:[!?]|[a-z]+\d?(?:\s*/?>|\s[^=>]{1,80}=))", re.I)


def extract(source: Source) -> Extraction:
    """The text of `source`, in any language. Raises ReadError."""
    if len(source.data) > limits.MAX_BYTES:
        raise LimitError(limits.MAX_BYTES // limits.MEGABYTE, "MB")
    extraction = _read_format(source)
    extraction.paragraphs = [paragraph for paragraph in extraction.paragraphs if paragraph.text]
    if not extraction.paragraphs:
        raise ReadError("empty", "The document holds no text. Check that it is the right file, and retry.")
    return extraction


def _read_format(source: Source) -> Extraction:
    text = decode(source.data).replace("\r\n", "\n")
    if _HTML.match(text):
        from claudette.reading.html import read_fragment

        return Extraction(read_fragment(text))
    if source.name.lower().endswith((".md", ".markdown")) or _MARKDOWN.search("\n" + text):
        from claudette.reading.markdown import read_markdown

        return Extraction(read_markdown(text))
    from claudette.reading.plain import read_plain

    return Extraction(read_plain(text))
