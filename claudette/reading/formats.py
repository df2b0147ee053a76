"""Picks a reader by what a file holds. Its name only settles whether plain-looking text is Markdown."""

import re

from claudette.reading import limits
from claudette.reading.characters import decode
from claudette.reading.document import Extraction, LimitError, ReadError, Source
from claudette.reading.plain import mended, read_plain

SUFFIXES = frozenset(
    {".txt", ".text", ".md", ".markdown", ".html", ".htm", ".xhtml", ".mhtml", ".mht", ".pdf", ".docx"}
)

_ADVICE = "Save the terms as PDF, DOCX, HTML, Markdown or plain text, and retry."
_UNSUPPORTED: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": "an old Office file (DOC)",
    b"{\\rtf": "an RTF file",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"RIFF"): "a picture or recording",
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ"): "a compressed archive",
    b"bplist": "a Safari web archive",
    b"%!PS": "a PostScript file",
}
_ENCRYPTED_OFFICE_FILE = "EncryptedPackage".encode("utf-16-le")
_MIME_HEADER = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type:\s*multipart/", re.I)
_HTML_START = re.compile(
    r"\s*<(?:[!?]|(?:html|head|body|meta|title|div|p|h\d|[uo]l|table|section|article|main|span|font|center|b"
    r"|strong|script|style|link|form|header|nav|pre|br|a)[\s>/]|\w+-[\w-]+[\s>])",
    re.I,
)
_HTML_DOCUMENT = re.compile(r"<(?:!doctype html|html|body)[\s>]", re.I)
_HTML_BLOCK_END = re.compile(r"</(?:p|div|li|h\d)>|<br ?/?>", re.I)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_EMBEDDED_FILE = re.compile(r"data:[\w/+.=;-]{0,80};base64,(?:[A-Za-z0-9+/]{60,76}\n)*[A-Za-z0-9+/=]*")
_MARKDOWN_MARKS = ("](", "]: http", "**", "__", "\n# ", "\n##", "\n===", "\n---", "|--", "| --", "|:-", "\\.")


def extract(source: Source) -> Extraction:
    """The text of `source`, in any language. Raises ReadError."""
    if len(source.data) > limits.MAX_BYTES:
        raise LimitError(limits.MAX_BYTES // limits.MEGABYTE, "MB")
    extraction = _read_binary(source.data) or _read_text(source)
    extraction.paragraphs = [paragraph for paragraph in extraction.paragraphs if paragraph.text]
    text = extraction.text
    _check_length(text)
    if not any(map(str.isalpha, text)):
        raise ReadError("empty", "The document is empty: it holds no text. Check that it is the right file.")
    extraction.paragraphs = mended(extraction.paragraphs)
    return extraction


def _read_binary(data: bytes) -> Extraction | None:
    if re.search(rb"(?:^|[\n\r\xbf])\s*%PDF-\d", data[:1024]):
        from claudette.reading.pdf import read_pdf

        return read_pdf(data)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from claudette.reading.docx import read_docx

        return read_docx(data)
    if _MIME_HEADER.match(data[:4096]):
        from claudette.reading.webpage import read_archive

        return read_archive(data)
    for signature, name in _UNSUPPORTED.items():
        if not data.startswith(signature):
            continue
        if _ENCRYPTED_OFFICE_FILE in data:
            raise ReadError(
                "encrypted", "This document is encrypted. Save a copy without a password, and retry."
            )
        raise ReadError("unsupported_format", f"This is {name}, which Claudette does not read. {_ADVICE}")
    return None


def _read_text(source: Source) -> Extraction:
    text = decode(source.data).replace("\r\n", "\n").replace("\r", "\n")
    text = _TERMINAL_COLOUR.sub("", text).replace("\xa0", " ")
    marks = sum(map(f"\n{text}".count, _MARKDOWN_MARKS))
    if _is_html(text, marks):
        from claudette.reading.webpage import read_page

        return read_page(text)
    text = _EMBEDDED_FILE.sub("", text)
    _check_length(text)
    if marks or source.name.lower().endswith((".md", ".markdown")):
        from claudette.reading.markdown import read_markdown

        return Extraction(read_markdown(text))
    return Extraction(read_plain(text))


def _is_html(text: str, markdown_marks: int) -> bool:
    """Markdown may open with a tag, and a fragment of HTML with words."""
    if _HTML_DOCUMENT.search(text, 0, 2000):
        return True
    tags = len(_HTML_BLOCK_END.findall(text))
    if _HTML_START.match(text):
        return tags >= markdown_marks or bool(_HTML_DOCUMENT.search(text))
    return tags > max(markdown_marks, text.count("\n\n"))


def _check_length(text: str) -> None:
    if len(text) > limits.MAX_CHARACTERS:
        raise LimitError(limits.MAX_CHARACTERS, "characters")
    if len(text) > limits.MAX_WORDS and len(text.split(maxsplit=limits.MAX_WORDS)) > limits.MAX_WORDS:
        raise LimitError(limits.MAX_WORDS, "words")
