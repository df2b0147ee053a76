"""Pieces of lines on pages to paragraphs: margins out, columns in order, lines joined."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from claudette.reading.columns import Piece, columns_of, rows_of
from claudette.reading.document import Paragraph
from claudette.reading.genre import is_small_print
from claudette.reading.hyphens import Vocabulary
from claudette.reading.lines import Line, ends_sentence, join_lines
from claudette.reading.markers import marker_at

_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:(?:page|seite|pagina|strona|pag\.|p\.) ?)?#(?: ?(?:/|\||of|von|di|z) ?#)?[-–— ]*"
)
_MARGIN_ROWS = 4


@dataclass(frozen=True, slots=True)
class _BodyType:
    height: float
    pitch: float  # from one line of a paragraph to the next


def lay_out(pages: list[list[Piece]]) -> list[Paragraph]:
    pages, small_print = _without_margins(pages)
    columns = [(number, column) for number, page in enumerate(pages, 1) for column in columns_of(page)]
    if not columns:
        return small_print
    body = _body_type([column for _, column in columns])
    lines: list[Line] = []
    for number, column in columns:
        continued = list(_lines(column, number, body))
        if lines:
            _bridge(lines[-1], continued[0])
        lines += continued
    vocabulary = Vocabulary("\n".join(line.text for line in lines))
    return [*join_lines(lines, vocabulary), *small_print]


def _without_margins(pages: list[list[Piece]]) -> tuple[list[list[Piece]], list[Paragraph]]:
    """Drops rows that repeat at the top or foot of pages. A term among them is kept once."""
    rows = [rows_of(page) for page in pages]
    edges = [(page[:_MARGIN_ROWS], page[: -_MARGIN_ROWS - 1 : -1]) for page in rows]
    seen = Counter(key for top, foot in edges for key in {_pattern(row) for row in top + foot})
    needed = max(2, min(0.4 * len(pages), 6))
    dropped: set[int] = set()
    small_print: dict[str, Paragraph] = {}
    for number, page_edges in enumerate(edges, 1):
        for edge in page_edges:
            for row in _margin(edge, seen, needed):
                dropped.update(map(id, row))
            text = " ".join(
                p.text for row in sorted(edge, key=lambda r: r[0].top) for p in row if id(p) in dropped
            )
            if is_small_print(term := text[: text.rfind(".") + 1]):
                small_print.setdefault(re.sub(r"\d+", "#", term), Paragraph(term, pages=[(0, number)]))
    return [[p for p in page if id(p) not in dropped] for page in pages], list(small_print.values())


def _margin(edge: list[list[Piece]], seen: Counter[tuple[str, int]], needed: float) -> list[list[Piece]]:
    """The outermost rows that repeat, up to the last one that stands clear of the text."""
    count = 0
    for index, row in enumerate(edge):
        pattern = _pattern(row)
        if seen[pattern] < needed and not (index == 0 and _PAGE_NUMBER.fullmatch(pattern[0])):
            break
        is_clear = (
            index + 1 == len(edge) or abs(edge[index + 1][0].middle - row[0].middle) > 1.5 * row[0].height
        )
        if is_clear or _PAGE_NUMBER.fullmatch(pattern[0]):
            count = index + 1
    return edge[:count]


def _pattern(row: list[Piece]) -> tuple[str, int]:
    return re.sub(r"\d+", "#", " ".join(piece.text for piece in row).lower()), round(row[0].middle / 25)


def _body_type(columns: list[list[Piece]]) -> _BodyType:
    heights = sorted(
        line.height for column in columns for line in column for _ in range(len(line.text) // 20 + 1)
    )
    height = max(heights[len(heights) // 2], 1)
    steps = sorted(
        below.middle - above.middle
        for column in columns
        for above, below in pairwise(column)
        if _wraps(above, below)
    )
    return _BodyType(height, steps[len(steps) // 3] if steps else 1.3 * height)


def _lines(column: list[Piece], page: int, body: _BodyType) -> Iterator[Line]:
    left = min(piece.left for piece in column)
    for above, piece, below, right in zip(
        [None, *column], column, [*column[1:], None], _right_edges(column), strict=False
    ):
        scale = piece.height / body.height
        letter = (piece.right - piece.left) / len(piece.text)
        next_word = len(below.text.partition(" ")[0]) + 1 if below else 10
        slack = 0 if ends_sentence(piece.text) else 0.12 * (right - left)
        full = piece.right + next_word * letter * 1.15 + slack > right and len(piece.text) > 15
        apart = above is not None and (
            piece.middle - above.middle > 1.25 * body.pitch * max(scale, 1)
            or (abs(piece.height - above.height) > 0.15 * body.height and not piece.text[0].islower())
        )
        rank = 1 if scale > 1.6 else 2 if scale > 1.18 else 0
        yield Line(piece.text, full, apart, round((piece.left - left) / body.height), page, rank)


def _right_edges(column: list[Piece]) -> Iterator[float]:
    """Where each line would wrap: where those near it visibly do, or else at the column's edge."""
    ends = sorted(piece.right for piece in column)
    wraps = [a.right if _wraps(a, b) else None for a, b in pairwise(column)]
    for index in range(len(column)):
        near = [right for right in wraps[max(index - 4, 0) : index + 5] if right is not None]
        yield max(near) if len(near) > 1 else ends[len(ends) * 9 // 10]


def _wraps(above: Piece, below: Piece) -> bool:
    return below.text[0].islower() and above.text[-1].isalpha() and not marker_at(below.text)


def _bridge(last: Line, first: Line) -> None:
    """At the turn of a column or page, only the words tell whether the paragraph goes on."""
    last.full = last.full or (len(last.text) > 50 and last.text[-1] not in ".:;!?")
    first.apart = last.rank != first.rank or (ends_sentence(last.text) and not last.full)
