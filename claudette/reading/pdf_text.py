"""The typed text of a PDF page, as pieces of lines with their places."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from claudette.reading.characters import clean, compose
from claudette.reading.columns import Piece
from claudette.reading.markers import without_markers

# PDFium writes a hyphen at a line's end as U+0002 or U+FFFE, and no line break after it.
_BREAKING_HYPHENS = ("\x02", "\ufffe", "\xad")
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_GUTTER = 1.1  # a gap of this many line heights ends a piece


def text_pieces(page: pdfium.PdfPage) -> list[Piece]:
    with closing(page.get_textpage()) as text_page:
        return [piece for piece in _PageText(text_page).pieces() if piece.text]


class _PageText:
    def __init__(self, text_page: pdfium.PdfTextPage) -> None:
        self._handle, count = text_page.raw, text_page.count_chars()
        self._text = text_page.get_text_range(errors="replace")
        if len(self._text) != count:  # PDFium left some out or paired surrogates, so offsets would drift
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self._text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        angles = (
            raw.FPDFText_GetCharAngle(self._handle, index) for index in range(0, count, count // 20 + 1)
        )
        turns = [round(angle / (math.pi / 2)) % 4 for angle in angles if angle >= 0]
        self._quarter_turns = max(range(4), key=turns.count)

    def pieces(self) -> Iterator[Piece]:
        words: list[re.Match[str]] = []
        line = Piece("", 0, 0, 0, 0)
        for word in _WORD.finditer(self._text):
            box = self._box(word)
            if words and _carries_on(line, box, len(words)):
                line.right, line.top, line.bottom = box.right, box.top, box.bottom
                words.append(word)
                continue
            if words:
                yield self._finished(line, words)
            line, words = box, [word]
        if words:
            yield self._finished(line, words)

    def _box(self, word: re.Match[str]) -> Piece:
        first, last = raw.FS_RECTF(), raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._handle, word.start(), first)
        raw.FPDFText_GetLooseCharBox(self._handle, word.end() - 1, last)
        left, right = min(first.left, last.left), max(first.right, last.right)
        return self._upright(
            Piece(word[0], left, -max(first.top, last.top), right, -min(first.bottom, last.bottom))
        )

    def _finished(self, line: Piece, words: list[re.Match[str]]) -> Piece:
        """Takes the height from the type's size, because a letter's box varies with the letter."""
        index = max(words, key=lambda word: len(word[0])).start()
        x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
        raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        if not 0.4 * line.height < size < 2.5 * line.height:  # bitmap fonts have no true size
            size = line.height
        baseline = self._upright(Piece("", x.value, -y.value, x.value, -y.value)).top
        text = (
            " ".join(word[0] for word in words).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        )
        text = text[:-1] + "-" if text.endswith(_BREAKING_HYPHENS) else text
        return Piece(
            compose(clean(text)), line.left, baseline - 0.9 * size, line.right, baseline + 0.25 * size
        )

    def _upright(self, box: Piece) -> Piece:
        for _ in range(self._quarter_turns):
            box = Piece(box.text, box.top, -box.right, box.bottom, -box.left)
        return box


def _carries_on(line: Piece, word: Piece, words_so_far: int) -> bool:
    height, gap = max(line.height, word.height), word.left - line.right
    if abs(word.middle - line.middle) > 0.6 * height or gap < -height:
        return False
    after_marker = words_so_far == 1 and gap < 5 * height and not without_markers(clean(line.text) + " ")
    return gap < _GUTTER * height or after_marker
