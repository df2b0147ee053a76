"""Running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from itertools import pairwise, product

from claudette.reading.columns import Piece, rows_of
from claudette.reading.document import Paragraph
from claudette.reading.languages import ANY
from claudette.reading.subjects import is_small_print

Row = list[Piece]

_OF = rf" ?(?:/|{ANY.page_of}) ?\d+"
_PAGE_NUMBER = re.compile(
    rf"\b{ANY.page} ?\d+(?:{_OF})?|\b\d+{_OF}\b"
    r"|[-–—|] ?\d+ ?[-–—|]|^\d+(?!\S)|\b\d+$",
    re.I,
)
_MARGIN_ROWS = 4
_PAGE_LINE = re.compile(
    rf"(?P<name>(?:.{{1,60}} [|–—-] )?{ANY.page} ?|.{{1,60}} \| )?"
    rf"[-–— ]{{0,2}}(?P<number>\d{{1,3}})(?:{_OF})?[-–— ]{{0,2}}",
    re.I,
)
_LEADING_NUMBER = re.compile(r"[0-9]{1,5}(?: |$)")
_ITEM_ENDS = re.compile(r"[.:;]$")
_LONE_NUMBER = re.compile(r"[0-9]{1,5}$")
_DIGITS = re.compile(r"\d+")
_SHORTEST_PAGE = 12  # lines


def without_margins(
    pages: list[list[Piece]], body_height: float
) -> tuple[list[list[Piece]], list[Paragraph]]:
    """The pages without their margins, and once each, whatever in those may be a term."""
    edges = [(rows[:_MARGIN_ROWS], rows[: -_MARGIN_ROWS - 1 : -1]) for rows in map(rows_of, pages)]
    seen = Counter(key for top, foot in edges for key in {_key(row) for row in top + foot})
    repeated = {key for key, count in seen.items() if count >= max(2, 0.3 * len(pages))}
    dropped: set[int] = set()
    small_print: dict[str, Paragraph] = {}
    for number, (top, foot) in enumerate(edges, 1):
        for rows in (_margin(top, repeated, body_height), _margin(foot, repeated, body_height)[::-1]):
            dropped.update(id(piece) for row in rows for piece in row)
            if is_small_print(text := " ".join(filter(None, map(_words, rows)))):
                small_print.setdefault(text, Paragraph(text, pages=[(0, number)]))
    return [[p for p in page if id(p) not in dropped] for page in pages], list(small_print.values())


def without_line_numbers(pieces: list[Piece]) -> list[Piece]:
    """Numbers down a margin that count lines. Those of clauses and rows never stand within a sentence."""
    rows = rows_of(pieces)
    texts = [" ".join(piece.text for piece in row) for row in rows]
    for edge, pattern in ((0, _LEADING_NUMBER), (-1, _LONE_NUMBER)):
        numbers = {i: found for i, row in enumerate(rows) if (found := pattern.match(row[edge].text))}
        counting = _counting({i: int(found[0]) for i, found in numbers.items()})
        rest = {i: texts[i][numbers[i].end() :].lstrip() if edge == 0 else texts[i] for i in counting}
        if any(text[:1].islower() and not _ITEM_ENDS.search(texts[i - 1]) for i, text in rest.items()):
            for index in counting:
                piece, length = rows[index][edge], numbers[index].end()
                piece.left += (piece.right - piece.left) * length / len(piece.text)
                piece.text = piece.text[length:]
    return [piece for piece in pieces if piece.text]


def unnumbered(lines: list[str]) -> list[str]:
    """The same for text that was copied from such a page."""
    filled = sum(1 for line in lines if line.strip())
    if sum(1 for line in lines if line.lstrip()[:1].isdigit()) < 0.8 * filled:
        return lines
    pieces = [Piece(" ".join(line.split()), 0, row, 1, row + 1) for row, line in enumerate(lines)]
    left = without_line_numbers([piece for piece in pieces if piece.text])
    return [piece.text for piece in pieces] if any(piece.left for piece in left) else lines


def _counting(numbers: dict[int, int]) -> set[int]:
    """The rows whose numbers go up as the rows do, but for empty ones."""
    steps = [
        (a, b)
        for a, b in pairwise(numbers)
        if 0 < numbers[b] - numbers[a] <= 10 and b - a <= numbers[b] - numbers[a]
    ]
    usual = Counter(numbers[b] - numbers[a] for a, b in steps).most_common(1)
    if (
        not usual
        or usual[0][0] not in (1, 2, 5, 10)
        or usual[0][1] < max(2, 5 // usual[0][0], len(numbers) / 2)
    ):
        return set()
    return {row for a, b in steps if numbers[b] - numbers[a] == usual[0][0] for row in (a, b)}


def page_turns(lines: list[str]) -> set[int]:
    """Which lines of text copied from a PDF are its page numbers, and the headers beside them."""
    runs: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for index, line in enumerate(lines):
        if found := _PAGE_LINE.fullmatch(line):
            run, number = runs[found["name"] or ""], int(found["number"])
            if not run or (0 < number - run[-1][1] <= 2 and index - run[-1][0] >= _SHORTEST_PAGE):
                run.append((index, number))
            elif len(run) == 1 and number <= 2:
                run[0] = (index, number)
    places = [index for index, _ in max(runs.values(), key=len, default=[])]
    if len(places) < 2:
        return set()
    near = [range(max(i - _MARGIN_ROWS, 0), min(i + _MARGIN_ROWS, len(lines))) for i in places]
    seen = Counter(key for rows in near for key in {_DIGITS.sub("", lines[i]) for i in rows})
    everywhere = Counter(_DIGITS.sub("", line) for line in lines)
    headers = {key for key, count in seen.items() if count >= max(3, len(places) / 2, everywhere[key] - 1)}
    turns = set(places)
    for place, step in product(places, (-1, 1)):
        for index in range(place + step, min(max(place + step * _MARGIN_ROWS, -1), len(lines)), step):
            if _DIGITS.sub("", lines[index]) not in headers or is_small_print(lines[index]):
                break
            turns.add(index)
    # Sections may be numbered on lines of their own too, but never within a sentence.
    interrupts = any(i + 1 not in turns and lines[i + 1][0].islower() for i in turns if i + 1 < len(lines))
    return turns if interrupts or not lines[places[0]].isdigit() else set()


def _margin(edge: list[Row], repeated: set[tuple[str, int]], body_height: float) -> list[Row]:
    """The outermost rows that look like margins, up to the last one that stands clear of the text."""
    count = 0
    for index, row in enumerate(edge):
        words = _words(row)
        is_label = row[0].height < 0.9 * body_height and len(words) < 50 and not words.endswith((".", ";"))
        if _key(row) not in repeated and (index > 0 or (words and not is_label)):
            break
        gap = abs(edge[index + 1][0].middle - row[0].middle) if index + 1 < len(edge) else None
        if gap is None or gap > (1.8 if words else 1.2) * body_height:
            count = index + 1
    return edge[:count]


def _words(row: Row) -> str:
    return " ".join(_PAGE_NUMBER.sub("", " ".join(piece.text for piece in row)).split())


def _key(row: Row) -> tuple[str, int]:
    return _words(row), round(row[0].middle / 25)
