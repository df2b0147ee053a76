"""Plain text, with a paragraph to a line or wrapped at any width."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, starmap

from claudette.reading import limits
from claudette.reading.characters import clean
from claudette.reading.document import Paragraph
from claudette.reading.hyphens import Vocabulary
from claudette.reading.lines import Line, breaks_off, ends_sentence, join_lines
from claudette.reading.margins import page_turns, unnumbered
from claudette.reading.markers import marker_at

_RULE = re.compile(r"[-=_*~ ]{3,}")
_WIDEST_WRAP = 200
_GONE = "\n"  # which no row can be


class PlainText:
    """Learns how a text is wrapped, then reads it whole or a piece at a time."""

    def __init__(self, text: str) -> None:
        rows = _rows(text)
        self._width = _wrap_width(rows)
        self._slack = 0.75
        if self._width and (exact := _exact_width(rows)):
            self._width, self._slack = exact, 1
        self._vocabulary = Vocabulary(text)

    def paragraphs(self, text: str) -> Iterator[Paragraph]:
        if "\n" not in text:
            return iter(read_lines(text))
        return join_lines(list(self._lines(text.splitlines())), self._vocabulary)

    def _lines(self, rows: list[str]) -> Iterator[Line]:
        apart = False
        for row, following in zip(rows, [*rows[1:], ""], strict=False):
            row = row.rstrip()
            text = clean(row[:-1] + "-" if row.endswith("\xad") else row)
            if not text or _RULE.fullmatch(text):
                apart = True
                continue
            yield Line(text, self._is_full(row, following), apart, len(row) - len(row.lstrip()))
            apart = False

    def _is_full(self, row: str, following: str) -> bool:
        if not self._width or len(row) > self._width * 1.3:
            return False
        may_end = ends_sentence(row) or (following[:1].isupper() and (row[-1] == ";" or marker_at(row)))
        slack = max(self._slack, 0.97) if may_end else self._slack
        return _with_next_word(row, following) > self._width * slack


def read_plain(text: str) -> list[Paragraph]:
    rows = unnumbered(_rows(text))
    filled = [index for index, row in enumerate(rows) if row.strip()]
    turns = page_turns([rows[index].strip() for index in filled])
    for turn in turns:
        # The blank lines around a page's end do not end a paragraph.
        start = filled[turn - 1] + 1 if turn else 0
        end = filled[turn + 1] if turn + 1 < len(filled) else len(rows)
        rows[start:end] = [_GONE] * (end - start)
    text = "\n".join(row for row in rows if row != _GONE)
    return list(PlainText(text).paragraphs(text))


def mended(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Undoes what converting a PDF or copying from Word does, whatever format the text came to be in."""
    texts = [paragraph.text for paragraph in paragraphs]
    vocabulary = Vocabulary("\n".join(texts))
    for paragraph in paragraphs:
        paragraph.text = vocabulary.with_bullet(paragraph.text)
    if paragraphs[0].pages or sum(starmap(breaks_off, pairwise(texts))) < max(2, len(texts) / 100):
        return paragraphs
    # Each line was made a paragraph.
    turns = page_turns(texts)
    lines = [paragraph for index, paragraph in enumerate(paragraphs) if index not in turns]
    plain = PlainText("\n".join(line.text for line in lines))
    whole: list[Paragraph] = []
    for kind, group in groupby(lines, key=lambda line: line.kind):
        run = list(group)
        whole += (
            plain.paragraphs("\n".join(" " * p.depth + p.text for p in run)) if kind == "paragraph" else run
        )
    return whole


def _rows(text: str) -> list[str]:
    rows = text.splitlines()
    limits.LINES.check(len(rows))
    return rows


def read_lines(text: str) -> list[Paragraph]:
    """What a format calls one paragraph: usually a line, but line breaks may divide it."""
    if "\n" in text:
        return read_plain(text)
    return [Paragraph(line)] if (line := clean(text)) else []


def _wrap_width(rows: list[str]) -> int:
    """The width at which sentences are broken off, or 0 when they are not."""
    broken = sorted(
        len(row.rstrip())
        for row, following in pairwise(rows)
        if len(row) > 25 and following.strip() and row.rstrip()[-1:] not in ".:;!?"
    )
    if not broken:
        return 0
    width = broken[len(broken) * 9 // 10]
    near_width = sum(length for length in broken if length > width * 0.7)
    return width if width <= _WIDEST_WRAP and near_width > 0.3 * sum(map(len, rows)) else 0


def _exact_width(rows: list[str]) -> int:
    """The column at which a program wrapped every line, or 0: text copied from a PDF has none."""
    broken = [
        (a.rstrip(), b) for a, b in pairwise(rows) if a.rstrip()[-1:].isalpha() and b.lstrip()[:2].isalpha()
    ]
    broken = [(row, following) for row, following in broken if following.lstrip()[0].islower()]
    if len(broken) < 20:
        return 0
    width = sorted(len(row) for row, _ in broken)[len(broken) * 49 // 50]
    return width if sum(_with_next_word(*pair) > width for pair in broken) > 0.97 * len(broken) else 0


def _with_next_word(row: str, following: str) -> int:
    return len(row) + 1 + len(following.lstrip().partition(" ")[0])
