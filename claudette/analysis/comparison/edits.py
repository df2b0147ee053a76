"""The words that differ between two wordings of a clause."""

import re
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.distance import Indel

from claudette.analysis.comparison.wording import ClauseWords
from claudette.reading.document import Span
from claudette.reading.languages import LANGUAGES, Language


@dataclass(frozen=True, slots=True)
class Edit:
    """Offsets into each version's text. One span is empty where words only came or only went."""

    old: Span
    new: Span


def edits(old: ClauseWords, new: ClauseWords, renumbered: dict[str, str]) -> list[Edit]:
    """`renumbered` maps old section numbers to new ones; a reference that follows it is no edit."""
    if old.key == new.key:
        return []
    blocks = Indel.opcodes(old.words, new.words).as_matching_blocks()  # the last is empty, and at the end
    same = [(0, 0, 0), *((block.a, block.b, block.size) for block in blocks)]
    gaps = [[i + size, next_i, j + size, next_j] for (i, j, size), (next_i, next_j, _) in pairwise(same)]
    real = [gap for gap in gaps if not _is_same(old, new, gap, renumbered)]
    return [Edit(_span(old, i1, i2), _span(new, j1, j2)) for i1, i2, j1, j2 in _bridged(real)]


def _is_same(old: ClauseWords, new: ClauseWords, gap: list[int], renumbered: dict[str, str]) -> bool:
    i1, i2, j1, j2 = gap
    followed = [_follow(old, index, renumbered) for index in range(i1, i2)]
    return "".join(new.words[j1:j2]) in ("".join(old.words[i1:i2]), "".join(followed))


def _follow(wording: ClauseWords, index: int, renumbered: dict[str, str]) -> str:
    """The word at `index`, renumbered if it refers to a section."""
    word = wording.words[index]
    if not word[0].isdigit():
        return word
    language, first = LANGUAGES[wording.clause.language], index
    while first and index - first < 30 and _is_in_a_series(wording.words[first - 1], language):
        first -= 1
    position = wording.spans[first][0] - wording.clause.start
    after_sign = "§" in wording.clause.text[max(position - 2, 0) : position]
    name = wording.words[first - 1] if first else ""
    if not (after_sign or name in language.parts or f"{name}." in language.parts):
        return word

    def renumber(match: re.Match[str]) -> str:
        section, dot, rest = match[0].partition(".")
        return renumbered.get(match[0]) or renumbered.get(section, section) + dot + rest

    return re.sub(r"\d+(?:\.\d+)*", renumber, word)


def _is_in_a_series(word: str, language: Language) -> bool:
    is_joint = word in language.conjunctions or word in language.through
    return is_joint or word[0].isdigit() or (len(word) == 1 and word.isalpha())


def _bridged(gaps: list[list[int]]) -> list[list[int]]:
    """Joins long edits that only a stray "the" or "of the" keeps apart."""
    bridged: list[list[int]] = []
    for gap in gaps:
        if bridged and gap[0] - bridged[-1][1] <= min(2, _size(gap) - 1, _size(bridged[-1]) - 1):
            bridged[-1][1], bridged[-1][3] = gap[1], gap[3]
        else:
            bridged.append(gap)
    return bridged


def _size(gap: list[int]) -> int:
    return max(gap[1] - gap[0], gap[3] - gap[2])


def _span(wording: ClauseWords, first: int, after: int) -> Span:
    if first < after:
        return wording.spans[first][0], wording.spans[after - 1][1]
    point = wording.spans[first - 1][1] if first else wording.spans[0][0]
    return point, point
