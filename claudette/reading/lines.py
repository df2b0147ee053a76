"""Joins the lines of wrapped text, from any format, into paragraphs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from claudette.reading.document import Paragraph
from claudette.reading.markers import marker_at, style_of

_SENTENCE_END = re.compile(r"[.!?][\"'”’“»)\]]*$")
_ITEM_END = re.compile(
    r"(?:[.!?:;][\"'”’“»)\]]*|[;,] (?:and|or|and/or|und|oder|sowie|e|o|i|lub|oraz))$", re.I
)
_REFERENCE_END = re.compile(r"(?:\b(?:art|no|nr|abs|ust|pkt|sec|ziff)\.|§)$", re.I)
_INLINE_MARKER = re.compile(r" (?=\(?\w{1,4}\) )")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"([^\W\d_]+)-$")
# "Haftungs- und Gewährleistungsrecht", "pre- or post-payment"
_AFTER_HANGING_HYPHEN = frozenset({"and", "or", "und", "oder", "bzw", "sowie"})
_COMPOUND_STARTS = frozenset({"non", "third", "self", "e", "opt", "class", "royalty", "well", "then"})


@dataclass(slots=True)
class Line:
    text: str  # cleaned
    full: bool = False  # the next line's first word would not have fitted
    apart: bool = False  # space or a change of type sets it off from the line before
    indent: int = 0
    page: int | None = None
    rank: int = 0  # from 1 when set as a heading


class Vocabulary:
    """A document's own spellings tell a hyphen that belongs to a word from one that only breaks it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._words: set[str] | None = None

    def join(self, line: str, following: str) -> str:
        """`line`, with its end made ready for `following` to be appended."""
        if not line.endswith("-") or not (head := _BROKEN_WORD.search(line[-40:])):
            return line + " "
        tail = _WORD.match(following)
        if tail is None:
            return line
        if self._words is None:
            self._words = set(_WORD.findall(self._text.lower()))
        first, second = head[1].lower(), tail[0].lower()
        if first + second in self._words:
            return line[:-1]
        if f"{first}-{second}" in self._words:
            return line
        if second in _AFTER_HANGING_HYPHEN:
            return line + " "
        is_compound = first in _COMPOUND_STARTS or "-" in second or line[: -len(head[0])].endswith("-")
        return line if is_compound or head[1][-1].isupper() != tail[0][0].isupper() else line[:-1]


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-6:]) is not None


def join_lines(lines: Iterable[Line], vocabulary: Vocabulary) -> Iterator[Paragraph]:
    held: list[Line] = []
    for line in lines:
        if held and not _continues(held, line):
            yield _paragraph(held, vocabulary)
            held = []
        held.append(line)
    if held:
        yield _paragraph(held, vocabulary)


def _continues(held: list[Line], line: Line) -> bool:
    last = held[-1]
    if line.apart:
        return False
    if marker := marker_at(line.text):
        return last.full and _is_wrapped_marker(held, marker)
    if last.full:
        return True
    if line.rank and line.rank == last.rank:
        return not ends_sentence(last.text) and line.text[0].islower()
    return line.text[0].islower() and len(last.text) > 30 and not _ITEM_END.search(last.text[-12:])


def _is_wrapped_marker(held: list[Line], marker: re.Match[str]) -> bool:
    """Whether wrapping alone brought "(b)" or "9.2" to the start of a line."""
    ending = held[-1].text[-12:]
    if marker["bullet"]:
        return marker["bullet"][0] in "-–—" and not _ITEM_END.search(ending) and not marker_at(held[0].text)
    if _REFERENCE_END.search(ending):
        return True
    style = style_of(marker)
    own = marker_at(held[0].text)
    if (
        own
        and style_of(own) == style
        and (not marker["decimal"] or marker.string[marker.end() :][:1].isupper())
    ):
        return False
    if not _ITEM_END.search(ending):
        return True
    if ends_sentence(ending):
        return False
    recent = " ".join(line.text for line in held[-12:])
    inline = (marker_at(recent, gap.end()) for gap in _INLINE_MARKER.finditer(recent))
    return any(earlier and style_of(earlier) == style for earlier in inline)


def _paragraph(lines: list[Line], vocabulary: Vocabulary) -> Paragraph:
    first = lines[0]
    paragraph = Paragraph("", "heading", first.rank) if first.rank else Paragraph("", depth=first.indent)
    pieces, length, page = [], 0, None
    for index, line in enumerate(lines, 1):
        if line.page is not None and line.page != page:
            page = line.page
            paragraph.pages.append((length, page))
        pieces.append(vocabulary.join(line.text, lines[index].text) if index < len(lines) else line.text)
        length += len(pieces[-1])
    paragraph.text = "".join(pieces)
    return paragraph
