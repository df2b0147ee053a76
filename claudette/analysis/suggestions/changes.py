"""From a passage's new wording to the words that come and go, and to the contract with them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from claudette.reading.document import PARAGRAPH_BREAK, Span

_TOKEN = re.compile(r"\n+|[^\S\n]*(?:\w+(?:['’]\w+)*|\S)|[^\S\n]+")
_Gap = tuple[int, int, int, int]  # where it starts and ends in the old text, and in the new
_REWRITTEN = 0.8  # of a passage's characters
_STRAY_CHARACTERS = 16  # of common words between two changes, which are easier to read as one


@dataclass(frozen=True, slots=True)
class Rewording:
    """How a passage of a report's text is to read, and what a person noted about it."""

    span: Span
    text: str
    note: str = ""


@dataclass(frozen=True, slots=True)
class TrackedChange:
    start: int
    end: int
    text: str


def difference(old: str, new: str, offset: int = 0) -> list[TrackedChange]:
    """Word by word, but a sentence that is rewritten goes as a whole."""
    cut = _added_sentences_at(old, new)
    gaps = _gaps(old, new[:cut])
    if sum(i2 - i1 for i1, i2, _, _ in gaps) > _REWRITTEN * len(old) and PARAGRAPH_BREAK not in new:
        return [TrackedChange(offset, offset + len(old), new)]
    changes = []
    for i1, i2, j1, j2 in gaps:
        space = old[i1:i2][:1] == new[j1:j2][:1] == " "
        changes.append(TrackedChange(offset + i1 + space, offset + i2, new[j1 + space : j2]))
    return changes + [TrackedChange(offset + len(old), offset + len(old), new[cut:])] * (cut < len(new))


def _added_sentences_at(old: str, new: str) -> int:
    """They are set apart, or their stray words and last full stop would be matched with the old text's."""
    pairs, shared = set(pairwise(re.findall(r"\w+", old))), 0
    for first, second in pairwise(re.finditer(r"\w+", new)):
        if (first[0], second[0]) in pairs:
            pairs.remove((first[0], second[0]))
            shared = second.end()
    stop = re.compile(r"\.\s").search(new, shared) if old.endswith(".") and shared else None
    return stop.start() + 1 if stop else len(new)


def _gaps(old: str, new: str) -> list[_Gap]:
    olds, news = _TOKEN.findall(old), _TOKEN.findall(new)
    at_old, at_new = ([0, *accumulate(map(len, tokens))] for tokens in (olds, news))
    gaps: list[_Gap] = []
    for tag, i1, i2, j1, j2 in SequenceMatcher(None, olds, news, autojunk=len(olds) > 250).get_opcodes():
        if tag != "equal":
            gaps.append((at_old[i1], at_old[i2], at_new[j1], at_new[j2]))
        while len(gaps) > 1 and _are_one(old, *gaps[-2:]):
            gaps[-2:] = [(gaps[-2][0], gaps[-1][1], gaps[-2][2], gaps[-1][3])]
    return gaps


def _are_one(old: str, *gaps: _Gap) -> bool:
    between = old[gaps[0][1] : gaps[1][0]].strip()
    sizes = [max(i2 - i1, j2 - j1) for i1, i2, j1, j2 in gaps]
    replaces = any(i1 < i2 and j1 < j2 for i1, i2, j1, j2 in gaps)
    return len(between) <= (min(_STRAY_CHARACTERS, *sizes) if replaces else 1)


def changes_of(text: str, edits: Iterable[Rewording]) -> Iterator[tuple[Rewording, list[TrackedChange]]]:
    """In reading order. A sentence that is deleted takes a space with it."""
    done = 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        start, end = edit.span
        if edit.text:
            yield edit, difference(text[start:end], edit.text, start)
        elif text[end : end + 1] == " ":
            yield edit, [TrackedChange(start, end := end + 1, "")]
        else:
            yield edit, [TrackedChange(start - (start > done and text[start - 1] == " "), end, "")]
        done = end


def marked(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Both wordings as one text, in pieces that are "same", "del" or "ins"."""
    done = 0
    for change in [*difference(old, new), TrackedChange(len(old), len(old), "")]:
        pieces = {"same": old[done : change.start], "del": old[change.start : change.end], "ins": change.text}
        yield from ((kind, words) for kind, words in pieces.items() if words)
        done = change.end
