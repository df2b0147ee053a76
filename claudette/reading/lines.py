"""Joins the lines of wrapped text, from any format, into paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from claudette.reading.document import Paragraph
from claudette.reading.hyphens import Vocabulary
from claudette.reading.languages import ANY
from claudette.reading.markers import marker_at, style_of, without_markers

_SENTENCE_END = re.compile(r"[.!?](?: »)?[\"'”’“»)\]]*$")
_ITEM_END = re.compile(rf"(?:[.!?:;][\"'”’“»)\]]*|[;,] {ANY.conjunctions})$", re.I)
_REFERENCE_END = re.compile(rf"(?:\b(?=\w\w){ANY.before_number}\.|§)$", re.I)
_INLINE_MARKER = re.compile(r" (?=\(?\w{1,4}\) )")
_NEARBY = 12  # lines searched for the other items of an inline list


@dataclass(slots=True)
class Line:
    text: str  # cleaned
    full: bool = False  # the next line's first word would not have fitted
    apart: bool = False  # space or a change of type sets it off from the line before
    indent: int = 0
    page: int | None = None
    rank: int = 0  # from 1 when set as a heading


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-6:]) is not None


def join_lines(lines: list[Line], vocabulary: Vocabulary) -> Iterator[Paragraph]:
    held: list[Line] = []
    for line in lines:
        line.text = vocabulary.with_bullet(line.text)
    for index, line in enumerate(lines):
        if held and (line.apart or not _continues(held, lines[index : index + _NEARBY])):
            yield _paragraph(held, vocabulary)
            held = []
        held.append(line)
    if held:
        yield _paragraph(held, vocabulary)


def _continues(held: list[Line], coming: list[Line]) -> bool:
    last, line = held[-1], coming[0]
    if len(held) == 1 and _is_numbered_title(last.text, line.text):
        return False
    if marker := marker_at(line.text):
        return last.full and _is_wrapped_marker(held, coming, marker)
    if last.full:
        return True
    if line.rank and line.rank == last.rank:
        return not ends_sentence(last.text) and line.text[0].islower()
    if len(last.text) > 30 and _hangs(last.text):
        return True
    is_begun = len(last.text) > 30 or len(held) > 1
    return line.text[0].islower() and is_begun and not _ITEM_END.search(last.text[-12:])


def _hangs(text: str) -> bool:
    """Whether it ends in a word that no sentence, title or list item ends in."""
    word = text.rpartition(" ")[2]
    return word.islower() and word in ANY.small_words and word not in ANY.conjunctions


def breaks_off(text: str, following: str) -> bool:
    return following[:1].islower() and _hangs(text) and not marker_at(following)


def _is_numbered_title(text: str, following: str) -> bool:
    """A title that fills its line looks like the start of a paragraph, but for what follows it."""
    marker = marker_at(text)
    words = without_markers(text).split()
    if not marker or marker["bullet"] or not words or not words[0][0].isupper() or not text[-1].isalnum():
        return False
    if words[-1] in ANY.small_words or words[-1] in ANY.parts or words[-1] in ANY.statement_words:
        return False
    if not text.isupper() and words[0] in ANY.opens_sentence:
        return False
    if any(word in ANY.statement_words for word in words[:8]):
        return False
    if after := marker_at(following):
        return not after["bullet"] and without_markers(following)[:1].isupper()
    if not following[0].isupper() or following.isupper():
        return False
    return text.isupper() or following.partition(" ")[0] in ANY.opens_sentence


def _is_wrapped_marker(held: list[Line], coming: list[Line], marker: re.Match[str]) -> bool:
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
    nearby = [*held[-_NEARBY:], *takewhile(lambda line: not line.apart, coming)]
    inline = (
        marker_at(line.text, gap.end()) for line in nearby for gap in _INLINE_MARKER.finditer(line.text)
    )
    return any(other and style_of(other) == style for other in inline)


def _paragraph(lines: list[Line], vocabulary: Vocabulary) -> Paragraph:
    first = lines[0]
    paragraph = Paragraph("").styled(first.rank, first.indent)
    pieces, length, page = [], 0, None
    for index, line in enumerate(lines, 1):
        if line.page is not None and line.page != page:
            page = line.page
            paragraph.pages.append((length, page))
        pieces.append(vocabulary.join(line.text, lines[index].text) if index < len(lines) else line.text)
        length += len(pieces[-1])
    paragraph.text = "".join(pieces)
    return paragraph
