"""Picks a reader by what a file holds. Its name only settles whether plain-looking text is Markdown."""

import re
from contextlib import suppress

from claudette.reading import limits
from claudette.reading.characters import decode
from claudette.reading.document import EncryptedError, Extraction, ReadError, Source
from claudette.reading.plain import mended, read_plain
from claudette.translation import gettext_noop

SUFFIXES = frozenset(
    """.txt .text .md .markdown .html .htm .xhtml .mhtml .mht .pdf .docx .odt .rtf
    .png .jpg .jpeg .webp .gif .bmp .tif .tiff .heic""".split()  # noqa: SIM905
)

_UNSUPPORTED: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": gettext_noop("an old Office file (DOC)"),
    (b"RIFF", b"ID3\x03", b"ID3\x04", b"OggS"): gettext_noop("a recording"),
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ"): gettext_noop("a compressed archive"),
    b"bplist": gettext_noop("a Safari web archive"),
    b"%!PS": gettext_noop("a PostScript file"),
}
_PDF = re.compile(rb"(?:^|[\n\r\xbf])\s*%PDF-\d")
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0{4}|....ftyp(?:hei[cx]|mif1|avif)",
    re.S,
)
_RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,100}\{\\rtf")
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
_MARKDOWN_MARKS = (
    "](",
    "]: http",
    "**",
    "__",
    "~~",
    "</del>",
    "</s>",
    "\n# ",
    "\n##",
    "\n===",
    "\n---",
    "|--",
    "| --",
    "|:-",
    "\\.",
)


def extract(source: Source) -> Extraction:
    """The text of `source`, in any language. Raises ReadError."""
    limits.BYTES.check(len(source.data))
    extraction = _read(source)
    if any(paragraph.picture for paragraph in extraction.paragraphs):
        from claudette.reading.pictures import read_embedded_pictures

        read_embedded_pictures(extraction)
    paragraphs = extraction.paragraphs = [paragraph for paragraph in extraction.paragraphs if paragraph.text]
    text = extraction.text
    _check_length(text)
    if not any(map(str.isalpha, text)):
        message = gettext_noop("The document is empty: it holds no text. Check that it is the right file.")
        raise ReadError("empty", " ".join(extraction.notices[:1]) or message)
    notices, remarks = (list(dict.fromkeys(said)) for said in (extraction.notices, extraction.remarks))
    return Extraction(mended(paragraphs), notices, remarks)


def self_describing(data: bytes, charset: str | None) -> bytes:
    """Bytes that read the same when stored without the charset that a server gave for them."""
    if charset and b"\0" not in data and not _PDF.search(data, 0, 1024) and not _RTF.match(data):
        with suppress(ReadError):
            if (text := decode(data, charset)) != decode(data):
                return text.encode()
    return data


def _read(source: Source) -> Extraction:
    data = source.data
    if _PDF.search(data, 0, 1024):
        from claudette.reading.pdf import read_pdf

        return read_pdf(data)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from claudette.reading.office import read_office_file

        return read_office_file(data, lambda part: _read(Source("", part)))
    if _RTF.match(data):
        from claudette.reading.office.rtf import read_rtf

        return read_rtf(data)
    if _PICTURE.match(data):
        from claudette.reading.pictures import read_picture

        return read_picture(data)
    if _MIME_HEADER.match(data[:4096]):
        from claudette.reading.webpage import read_archive

        return read_archive(data)
    _refuse_other_formats(data)
    return _read_text(source)


def _refuse_other_formats(data: bytes) -> None:
    for signature, name in _UNSUPPORTED.items():
        if not data.startswith(signature):
            continue
        if _ENCRYPTED_OFFICE_FILE in data:
            raise EncryptedError
        cause = gettext_noop("This is %(format)s, which Claudette does not read.") % {"format": name}
        advice = gettext_noop("Save the terms as PDF, DOCX, HTML, Markdown or plain text, and retry.")
        raise ReadError("unsupported_format", f"{cause} {advice}")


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

        return read_markdown(text)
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
    limits.CHARACTERS.check(len(text))
    if len(text) > limits.WORDS.most:
        limits.WORDS.check(len(text.split(maxsplit=limits.WORDS.most)))
