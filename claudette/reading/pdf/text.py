"""The typed text of a PDF page, as pieces of lines with their places."""

import ctypes
import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from claudette.reading.characters import clean, compose
from claudette.reading.columns import Piece
from claudette.reading.markers import without_markers

# PDFium writes a hyphen at a line's end as U+0002 or U+FFFE, and no line break after it.
_BREAKING_HYPHENS = ("\x02", "\ufffe", "\xad")
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_UNMAPPED = re.compile(r"[\x00-\x1f\x7f-\x9f\ue000-\uf8ff]")
_GUTTER = 1.1  # a gap of this many line heights ends a piece


class PageText:
    """Places are measured from the top left corner, with the page turned so that its text is upright."""

    def __init__(self, page: pdfium.PdfPage, rules: list[Piece]) -> None:
        with closing(page.get_textpage()) as text_page:
            self._load(text_page, page.get_rotation())
            left, bottom, right, top = page.get_bbox()
            self._corner = self._upright(Piece("", left, -top, right, -bottom))
            words = [(word, self._box(word)) for word in _WORD.finditer(self._text)]
            struck = _struck([box for _, box in words], [self.placed(rule) for rule in rules])
            self.has_struck_words = bool(struck)
            self.pieces = [piece for piece in self._pieces(words, struck) if piece.text]

    def placed(self, box: Piece) -> Piece:
        box, x, y = self._upright(box), self._corner.left, self._corner.top
        return Piece(box.text, box.left - x, box.top - y, box.right - x, box.bottom - y)

    def _load(self, text_page: pdfium.PdfTextPage, rotation: int) -> None:
        self._handle, count = text_page.raw, text_page.count_chars()
        self._text = text_page.get_text_range(errors="replace")
        if len(self._text) != count:  # PDFium left some out or paired surrogates, so offsets would drift
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self._text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        angles = (
            raw.FPDFText_GetCharAngle(self._handle, index) for index in range(0, count, count // 20 + 1)
        )
        turns = [round(angle / (math.pi / 2)) % 4 for angle in angles if angle >= 0]
        self.quarter_turns = max(range(4), key=(turns or [-rotation // 90 % 4]).count)

    def _pieces(self, boxed: list[tuple[re.Match[str], Piece]], struck: set[int]) -> Iterator[Piece]:
        lines: list[tuple[Piece, list[re.Match[str]]]] = []
        for word, box in boxed:
            if not lines or not _carries_on(lines[-1][0], box, len(lines[-1][1])):
                lines.append((replace(box), []))
            line, words = lines[-1]
            line.right, line.top, line.bottom = box.right, box.top, box.bottom
            if id(box) not in struck:
                words.append(word)
        return (self._finished(line, words) for line, words in lines if words)

    def _box(self, word: re.Match[str]) -> Piece:
        first, last = raw.FS_RECTF(), raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._handle, word.start(), first)
        raw.FPDFText_GetLooseCharBox(self._handle, word.end() - 1, last)
        left, right = min(first.left, last.left), max(first.right, last.right)
        return self.placed(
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
        baseline = self.placed(Piece("", x.value, -y.value, x.value, -y.value)).top
        text = (
            " ".join(word[0] for word in words).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        )
        if 3 * len(_UNMAPPED.findall(text)) > len(text) > 5:
            text = _UNMAPPED.sub("\ufffd", text)
        text = text[:-1] + "-" if text.endswith(_BREAKING_HYPHENS) else text
        return Piece(
            compose(clean(text)), line.left, baseline - 0.9 * size, line.right, baseline + 0.25 * size
        )

    def _upright(self, box: Piece) -> Piece:
        for _ in range(self.quarter_turns):
            box = Piece(box.text, box.top, -box.right, box.bottom, -box.left)
        return box


def _struck(words: list[Piece], rules: list[Piece]) -> set[int]:
    """The ids of the words with a line through them. A line that runs on beyond the words is a border."""
    ordered = sorted(words, key=lambda word: word.middle) if rules else []
    middles = [word.middle for word in ordered]
    struck: set[int] = set()
    for rule in rules:
        crossed = [
            word
            for word in ordered[bisect_left(middles, rule.middle - 8) : bisect_left(middles, rule.middle + 4)]
            if 0.35 * word.height < rule.middle - word.top < 0.7 * word.height
            and min(rule.right, word.right) - max(rule.left, word.left) > 0.6 * (word.right - word.left)
        ]
        if sum(word.right - word.left for word in crossed) > 0.5 * (rule.right - rule.left):
            struck.update(map(id, crossed))
    return struck


def _carries_on(line: Piece, word: Piece, words_so_far: int) -> bool:
    height, gap = max(line.height, word.height), word.left - line.right
    if abs(word.middle - line.middle) > 0.6 * height or gap < -height:
        return False
    after_marker = words_so_far == 1 and gap < 5 * height and not without_markers(clean(line.text) + " ")
    return gap < _GUTTER * height or after_marker
