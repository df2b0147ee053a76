"""Pieces of lines on pages to paragraphs: margins out, columns in order, lines joined."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from claudette.reading.columns import Piece, columns_of
from claudette.reading.document import Paragraph
from claudette.reading.hyphens import Vocabulary
from claudette.reading.lines import Line, ends_sentence, join_lines
from claudette.reading.margins import without_line_numbers, without_margins
from claudette.reading.markers import marker_at


def lay_out(pages: list[list[Piece]]) -> list[Paragraph]:
    pages = [without_line_numbers(page) for page in pages]
    height = _body_height(pages)
    pages, small_print = without_margins(pages, height)
    columns = [(number, column) for number, page in enumerate(pages, 1) for column in columns_of(page)]
    if not columns:
        return small_print
    pitch = _pitch([column for _, column in columns], height)
    lines: list[Line] = []
    for number, column in columns:
        continued = list(_lines(column, number, height, pitch))
        if lines:
            _bridge(lines[-1], continued[0])
        lines += continued
    vocabulary = Vocabulary("\n".join(line.text for line in lines))
    return [*join_lines(lines, vocabulary), *small_print]


def _body_height(pages: list[list[Piece]]) -> float:
    heights = [piece.height for page in pages for piece in page for _ in range(len(piece.text) // 20 + 1)]
    return max(median(heights or [1]), 1)


def _pitch(columns: list[list[Piece]], height: float) -> float:
    """From one line of a paragraph to the next."""
    steps = sorted(b.middle - a.middle for column in columns for a, b in pairwise(column) if _breaks_off(a))
    return steps[len(steps) // 3] if steps else 1.1 * height


def _lines(column: list[Piece], page: int, body_height: float, pitch: float) -> Iterator[Line]:
    left = min(piece.left for piece in column)
    for above, piece, below, right in zip(
        [None, *column], column, [*column[1:], None], _right_edges(column), strict=False
    ):
        scale = piece.height / body_height
        letter = (piece.right - piece.left) / len(piece.text)
        next_word = len(below.text.partition(" ")[0]) + 1 if below else 10
        slack = 0 if ends_sentence(piece.text) else 0.12 * (right - left)
        full = piece.right + next_word * letter * 1.15 + slack > right and len(piece.text) > 15
        apart = above is not None and (
            piece.middle - above.middle > 1.25 * pitch * max(scale, 1)
            or (abs(piece.height - above.height) > 0.15 * body_height and not piece.text[0].islower())
        )
        rank = 1 if scale > 1.6 else 2 if scale > 1.18 else 0
        yield Line(piece.text, full, apart, round((piece.left - left) / body_height), page, rank)


def _right_edges(column: list[Piece]) -> Iterator[float]:
    """Where each line would wrap: where those near it visibly do, or else at the column's edge."""
    ends = sorted(piece.right for piece in column)
    wraps = [a.right if _wraps(a, b) else None for a, b in pairwise(column)]
    for index in range(len(column)):
        near = [right for right in wraps[max(index - 4, 0) : index + 5] if right is not None]
        yield max(near) if len(near) > 1 else ends[len(ends) * 9 // 10]


def _breaks_off(line: Piece) -> bool:
    return len(line.text) > 25 and (line.text[-1].isalpha() or line.text[-1] == ",")


def _wraps(above: Piece, below: Piece) -> bool:
    return below.text[0].islower() and above.text[-1].isalpha() and not marker_at(below.text)


def _bridge(last: Line, first: Line) -> None:
    """At the turn of a column or page, only the words tell whether the paragraph goes on."""
    if last.text[-1] not in ".:;!?" and (len(last.text) > 50 or first.text[0].islower()):
        last.full = True
    first.apart = last.rank != first.rank or (ends_sentence(last.text) and not last.full)
