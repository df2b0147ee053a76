"""Where a clause's words are on a PDF's pages."""

import io
from bisect import bisect_left
from collections import defaultdict
from functools import cache

import pypdfium2

from claudette.analysis.exports.characters import letters_of

Box = tuple[float, float, float, float]  # left, bottom, right, top

_SHORTEST_PART = 12
_PAGES_SPANNED = 3


class _Page:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.text = page.get_textpage()
        codes = (pypdfium2.raw.FPDFText_GetUnicode(self.text, at) for at in range(self.text.count_chars()))
        self.letters, self.indices = letters_of(chr(min(code, 0x10FFFF)) for code in codes)
        self.done = 0  # a repeated sentence is looked for after the last one

    def longest_start_of(self, wanted: str) -> tuple[int, int]:
        """Where the longest beginning of `wanted` that is on this page lies, and its length."""
        size = bisect_left(range(len(wanted)), True, key=lambda last: wanted[: last + 1] not in self.letters)
        ahead = self.letters.find(wanted[:size], self.done)
        return (ahead if ahead >= 0 else self.letters.find(wanted[:size])), size

    def lines(self, start: int, length: int) -> list[Box]:
        self.done = start + length
        lines: list[Box] = []
        for index in self.indices[start : start + length]:
            left, bottom, right, top = box = self.text.get_charbox(index, loose=True)
            if lines and lines[-1][1] < (bottom + top) / 2 < lines[-1][3]:
                last = lines[-1]
                lines[-1] = (min(last[0], left), min(last[1], bottom), max(last[2], right), max(last[3], top))
            else:
                lines.append(box)
        return lines


class Locator:
    def __init__(self, pdf: bytes) -> None:
        self._pdf = pypdfium2.PdfDocument(pdf)
        self._page = cache(lambda number: _Page(self._pdf[number]))

    def plain_copy(self) -> io.BytesIO:
        """The file repaired and decrypted by PDFium, so that whatever was read can be marked."""
        self._pdf.save(copy := io.BytesIO(), flags=pypdfium2.raw.FPDF_REMOVE_SECURITY)
        return copy

    def lines(self, text: str, first_page: int) -> dict[int, list[Box]]:
        """A clause's boxes, by page; none if most of it cannot be found. Ask for clauses in reading order.

        It is taken in parts, because footers and columns interrupt a clause.
        """
        wanted = letters_of(text)[0]
        found: dict[int, list[Box]] = defaultdict(list)
        missed, total, number = 0, len(wanted), first_page
        end = min(first_page + _PAGES_SPANNED, len(self._pdf))
        while wanted and number < end and missed <= total / 2:
            # A clause starts on its own page, and may run on to the next.
            numbers = range(number, min(number + 1 + bool(found), end))
            parts = {n: self._page(n).longest_start_of(wanted) for n in numbers}
            best = max(parts, key=lambda n: parts[n][1])
            position, length = parts[best]
            if length >= min(_SHORTEST_PART, len(wanted)) and (length > 3 or not missed):
                number = best
                found[best] += self._page(best).lines(position, length)
            elif not found and number + 1 < end and self._page(number + 1).longest_start_of(wanted)[1] > 30:
                number, length = number + 1, 0
            else:
                length, missed = 1, missed + 1
            wanted = wanted[length:]
        return found if missed <= total / 2 else {}
