"""Reading order on one page."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

from claudette.reading.markers import without_markers

_NARROWEST_COLUMN = 16  # characters in a usual line; a narrower strip holds list numbers or table cells
_MOST_COLUMNS = 6


@dataclass(slots=True)
class Piece:
    """A line, or the part of it between wide gaps. Distances are in points, growing right and down."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def rows_of(pieces: list[Piece]) -> list[list[Piece]]:
    """Pieces that are level with each other, from top to bottom and left to right."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if rows and piece.middle - rows[-1][0].middle < 0.5 * min(piece.height, rows[-1][0].height):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def columns_of(pieces: list[Piece]) -> list[list[Piece]]:
    """Runs of whole lines, in reading order, from pieces in the order that the file draws them."""
    return _columns_as_drawn(pieces) or _columns_by_place(pieces, _MOST_COLUMNS)


def _columns_as_drawn(pieces: list[Piece]) -> list[list[Piece]] | None:
    """Most programs draw columns and table cells one after another, so each step back up goes right."""
    runs = [pieces[:1]]
    for before, piece in pairwise(pieces):
        if piece.middle < before.middle - 0.6 * before.height:
            if piece.left < before.right or not without_markers(before.text):
                return None
            runs.append([])
        runs[-1].append(piece)
    if len(runs) == 1:
        return None
    return [[_merged(row) for row in rows_of(run)] for run in runs]


def _columns_by_place(pieces: list[Piece], splits_left: int) -> list[list[Piece]]:
    """A line that spans the gutter ends the columns above it."""
    rows = rows_of(pieces)
    gutter = _gutter(rows) if splits_left else None
    if gutter is None:
        return [[_merged(row) for row in rows]] if rows else []
    columns: list[list[Piece]] = []
    plain: list[Piece] = []
    for spans, group in groupby(rows, key=lambda row: any(p.left < gutter < p.right for p in row)):
        band = list(group)
        if spans or len(band) < 2 or all(row[-1].left < gutter for row in band):
            plain += [piece for row in band for piece in row]
            continue
        left = [piece for row in band for piece in row if piece.right <= gutter]
        right = [piece for row in band for piece in row if piece.right > gutter]
        for part in (plain, left, right):
            columns += _columns_by_place(part, splits_left - 1)
        plain = []
    return columns + _columns_by_place(plain, splits_left - 1)


def _gutter(rows: list[list[Piece]]) -> float | None:
    """A line down the page with the most lines of prose starting just right of it, and prose to its left."""
    prose = [piece for row in rows for piece in row if len(piece.text) >= _NARROWEST_COLUMN]
    best, most = None, 2
    starts = Counter(round(piece.left) for piece in prose)
    for start, _ in starts.most_common(12):
        beside = [p.right for p in prose if p.right < start - 2]
        for x in ((max(beside, default=start) + start) / 2, start - 2):
            count = _lines_side_by_side(rows, x)
            if count > most:
                best, most = x, count
    return best


def _lines_side_by_side(rows: list[list[Piece]], x: float) -> int:
    total = 0
    for spans, band in groupby(rows, key=lambda row: any(p.left < x < p.right for p in row)):
        prose = [] if spans else [p for row in band for p in row if len(p.text) >= _NARROWEST_COLUMN]
        on_left = sum(piece.right <= x for piece in prose)
        total += min(on_left, len(prose) - on_left)
    return total


def _merged(row: list[Piece]) -> Piece:
    longest = max(row, key=lambda piece: len(piece.text))
    return Piece(" ".join(p.text for p in row), row[0].left, longest.top, row[-1].right, longest.bottom)
