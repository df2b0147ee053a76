"""The typed text of a PDF page, as pieces of lines with their places."""

import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from claudette.reading.characters import clean, compose
from claudette.reading.columns import Piece
from claudette.reading.markers import without_markers

# PDFium writes a hyphen at a line's end as U+0002 or U+FFFE, and no line break after it.
_BREAKING_HYPHENS = "\x02\ufffe\xad"
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_GUTTER = 1.0  # a gap of this many line heights ends a piece


def text_pieces(page: pdfium.PdfPage) -> list[Piece]:
    with closing(page.get_textpage()) as text_page:
        return list(_pieces(text_page))


def _pieces(text_page: pdfium.PdfTextPage) -> Iterator[Piece]:
    words: list[str] = []
    line = Piece("", 0, 0, 0, 0)
    for word in _words(text_page):
        same_line = abs(word.middle - line.middle) < 0.6 * max(line.height, word.height)
        gap = word.left - line.right
        is_marker = len(words) == 1 and gap < 5 * line.height and not without_markers(clean(words[0]) + " ")
        if words and same_line and gap > -line.height and (gap < _GUTTER * line.height or is_marker):
            line.right = word.right
            if len(words) == 1:  # a bullet's font says nothing about the line
                line.top, line.bottom = word.top, word.bottom
            words.append(word.text)
            continue
        yield from _finished(line, words)
        line, words = word, [word.text]
    yield from _finished(line, words)


def _finished(line: Piece, words: list[str]) -> Iterator[Piece]:
    text = compose(" ".join(words))  # before any offset of a page is taken
    line.text = clean(text[:-1] + "-" if text and text[-1] in _BREAKING_HYPHENS else text)
    if line.text:
        yield line


def _words(text_page: pdfium.PdfTextPage) -> Iterator[Piece]:
    handle, count = text_page.raw, text_page.count_chars()
    text = text_page.get_text_range(errors="replace")
    if len(text) != count:  # PDFium left some out or paired surrogates, so offsets would drift
        text = "".join(chr(min(raw.FPDFText_GetUnicode(handle, i), 0x10FFFF)) for i in range(count))
    first, last = raw.FS_RECTF(), raw.FS_RECTF()
    turns = _quarter_turns(text_page, count)
    for word in _WORD.finditer(text):
        raw.FPDFText_GetLooseCharBox(handle, word.start(), first)
        raw.FPDFText_GetLooseCharBox(handle, word.end() - 1, last)
        left, right = min(first.left, last.left), max(first.right, last.right)
        top, bottom = -max(first.top, last.top), -min(first.bottom, last.bottom)
        for _ in range(turns):
            left, top, right, bottom = top, -right, bottom, -left
        yield Piece(word[0], left, top, right, bottom)


def _quarter_turns(text_page: pdfium.PdfTextPage, count: int) -> int:
    """How far most of the page's text is turned, clockwise."""
    angles = [raw.FPDFText_GetCharAngle(text_page, index) for index in range(0, count, count // 20 + 1)]
    turns = [round(angle / 1.5708) % 4 for angle in angles if angle >= 0]
    return max(range(4), key=turns.count)
