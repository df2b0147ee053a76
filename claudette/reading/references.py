"""The sections of its own contract that a sentence names."""

import re
from dataclasses import dataclass
from functools import cache

from claudette.reading.languages import LANGUAGES

_NUMBER = r"\d{1,3}(?:\.\d{1,3})*(?![.,:/]?\d)"
_ACRONYM = re.compile(r" [A-Z][A-Za-z]{0,10}[A-Z]\b")
_LONGEST_RANGE = 60
_CONTEXT = 80  # characters on each side that may say whose sections these are


@dataclass(frozen=True, slots=True)
class _Grammar:
    first: re.Pattern[str]
    further: re.Pattern[str]
    own: re.Pattern[str]
    owner: re.Pattern[str]
    other_after: re.Pattern[str]
    other_before: re.Pattern[str]


@cache
def _grammar(code: str) -> _Grammar:
    words = LANGUAGES[code]
    part = rf"(?:§§?|(?<!\w){words.parts}) ?(?:n\.?[º°or]\.? ?)?"
    # What may follow a number: "5a", "5.º", "5(a)", "5 (Fees)", "5 Abs. 2 und 3", "5, lit. b)".
    detail = (
        rf"(?:\.?[º°ª]|[a-z]\b\)?| ?\([^()]{{1,60}}\)| [“\"«„][^”\"»“]{{1,60}}[”\"»“]|\.(?= (?-i:[a-z(]))"
        rf"|,? {words.subdivisions}(?![^\W\d])"
        rf"(?: ?(?:\d+|[a-z]\b)\)?(?: {words.conjunctions} \d+\b(?!\.\d))?)?){{0,6}}"
    )
    numbered = rf"(?P<number>{_NUMBER}){detail}"
    joint = rf"(?P<through> ?[-–—] ?| {words.through} ?)|,? (?:{words.conjunctions}|&) |, ?"
    of = rf",? (?:{words.of}(?: |(?<=['’])))"
    patterns = (
        part + numbered,
        rf"(?:{joint})(?:(?:{words.small_words}[ '’]){{0,2}}{part})?{numbered}",
        rf"(?:{of}| ){words.this_contract}(?!\w)",
        rf"{of}(?-i:[A-Z])",
        rf"(?:{of}(?:[\w-]+ ){{0,2}}| ){words.documents}(?!\w)",
        rf"(?<!\w)(?!{words.this_contract}){words.documents} $",
    )
    return _Grammar(*(re.compile(pattern, re.IGNORECASE) for pattern in patterns))


def sections_named(text: str, language: str) -> list[str]:
    """Their numbers, with lists and ranges spelt out. Those of a statute or other document are left out."""
    grammar, position = _grammar(language), 0
    named: list[str] = []
    while first := grammar.first.search(text, position):
        numbers, position = [first["number"]], first.end()
        while further := grammar.further.match(text, position):
            position = further.end()
            numbers += _range(numbers.pop(), further["number"]) if further["through"] else [further["number"]]
        before = text[max(first.start() - _CONTEXT, 0) : first.start()]
        if _is_own(grammar, before, text[position : position + _CONTEXT]):
            named += numbers
    return [number for number in dict.fromkeys(named) if number]


def _is_own(grammar: _Grammar, before: str, after: str) -> bool:
    if grammar.own.match(after):
        return True
    if grammar.other_after.match(after) or grammar.other_before.search(before) or grammar.owner.match(after):
        return False
    return (before + after).isupper() or not _ACRONYM.match(after)


def _range(first: str, last: str) -> list[str]:
    """Empty text stands for what is no range, such as a statute's "221-18"."""
    (parent, _, start), (other_parent, dot, end) = first.rpartition("."), last.rpartition(".")
    if not first:
        return [""]
    if parent != other_parent:
        between = range(int(first.partition(".")[0]) + 1, int(last.partition(".")[0]))
        return [first, *map(str, between[:_LONGEST_RANGE]), last]
    if not 0 < int(end) - int(start) <= _LONGEST_RANGE:
        return [""]
    return [f"{parent}{dot}{number}" for number in range(int(start), int(end) + 1)]
