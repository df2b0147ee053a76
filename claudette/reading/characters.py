"""Bytes to characters, and one spelling for characters that look alike."""

import re
import unicodedata

from claudette.reading.document import ReadError
from claudette.translation import gettext_noop

_ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp1250",
    "cp1251",
    "iso8859-2",
    "iso8859-15",
    "mac-roman",
]
_DECLARATION = re.compile(
    rb"<(?:meta[^<>]{0,200}charset|\?xml[^<>]{0,50}encoding)\s*=\s*[\"']?([\w-]+)", re.I
)
_STRAY_BYTE = re.compile(r"[\udc80-\udcff]")
# Joiners are left alone between emoji, which they hold together.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069"
    r"\ud800-\udfff\ufeff\ufffe\uffff]|\u200d(?=[\w\s])"
)
_SYMBOL_FONT_BULLET = re.compile(r"^[\uf000-\uf0ff]")
_PASTED_BULLET = re.compile(r"\s{0,40}[o§Øüv](?:\t| {3})(?=\s*[^\d\s])")  # Word's, without their font
_HEAP_OF_ACCENTS = re.compile(r"[\u0300-\u036f]{100}")
_COMPATIBILITY_FORMS = re.compile(r"[\ufb00-\ufb06\u2011\uff01-\uff5e]")
# What the first byte of an accented letter or a quotation mark looks like when UTF-8 is read as a code page.
_GARBLED_LETTER = re.compile(r"[ÃĂÂÄÅĹâ][^\x00-\x7f]|\ufffd")
_WORDS_TO_A_GARBLED_LETTER = 200  # real terms have a stray one in a thousand words

GARBLED = gettext_noop(
    "Many characters are garbled (“Ã¼” for “ü”), so unfair clauses may be missed. The file mixes two text "
    "encodings, or was once opened in the wrong one. Save it again from its source as UTF-8, and retry."
)


def decode(data: bytes, declared: str | None = None) -> str:
    """A file's text. `declared` is the charset that came with it, which yields to valid UTF-8.

    For one stray byte, chardet alone would give up UTF-8 or a declared charset, and misread the whole file.
    """
    import webencodings

    if b"\0" not in data:
        text = data.decode("utf-8-sig", errors="surrogateescape")
        strays = len(_STRAY_BYTE.findall(text))
        if 2 * strays <= len(text) - len(text.encode("ascii", errors="ignore")):
            return _STRAY_BYTE.sub(_as_pasted, text) if strays else text
        if not declared and (markup := _DECLARATION.search(data, 0, 4096)):
            declared = markup[1].decode()
        if (encoding := webencodings.lookup(declared or "")) and not encoding.name.startswith("utf"):
            return webencodings.decode(data, encoding)[0]
    import chardet

    guess = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if guess is None:
        message = gettext_noop("This file is not text. Save it as UTF-8 text, and retry.")
        raise ReadError("unsupported_format", message)
    return data.decode(guess, errors="replace")


def _as_pasted(stray: re.Match[str]) -> str:
    return stray[0].encode(errors="surrogateescape").decode("cp1252", errors="replace")


def is_garbled(text: str) -> bool:
    return len(_GARBLED_LETTER.findall(text)) > max(2, text.count(" ") / _WORDS_TO_A_GARBLED_LETTER)


def clean(text: str) -> str:
    """One line, with single spaces, and no ligatures or invisible characters."""
    if bullet := _PASTED_BULLET.match(text):
        text = ("◦ " if "o" in bullet[0] else "▪ ") + text[bullet.end() :]
    text = " ".join(text.split())
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", _SYMBOL_FONT_BULLET.sub("• ", text)).split())
    if text.isascii():
        return text
    text = _COMPATIBILITY_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    return text.replace("\u2010", "-")


def compose(text: str) -> str:
    """Accents as one character with their letter, as people type them in searches and rules."""
    if text.isascii() or _HEAP_OF_ACCENTS.search(text):  # sorting a heap takes quadratic time
        return text
    return unicodedata.normalize("NFC", text)
