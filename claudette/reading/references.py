"""The sections of its own contract that a sentence names."""

import re
from functools import cache

from claudette.reading.languages import LANGUAGES, Language

_NUMBER = r"\d{1,3}(?:\.\d{1,3})*(?![.,:/]?\d)"
_ACRONYM = re.compile(r" [A-Z][A-Za-z]{0,10}[A-Z]\b")
_LONGEST_RANGE = 60
_CONTEXT = 80  # characters on each side that may say whose sections these are


class _Grammar:
    def __init__(self, words: Language) -> None:
        part = rf"(?:§§?|(?<!\w){words.parts}) ?(?:n\.?[º°or]\.? ?)?"
        # What may follow a number: "5a", "5.º", "5(a)", "5 (Fees)", "5 Abs. 2 und 3", "5, lit. b)".
        detail = (
            rf"(?:\.?[º°ª]|[a-z]\b\)?| ?\([^()]{{1,60}}\)| [“\"«„][^”\"»“]{{1,60}}[”\"»“]|\.(?= (?-i:[a-z(]))"
            rf"|,? {words.subdivisions}(?![^\W\d])"
            rf"(?: ?(?:\d+|[a-z]\b)\)?(?: {words.conjunctions} \d+\b(?!\.\d))?)?){{0,6}}"
        )
        numbered = rf"(?P<number>{_NUMBER}){detail}"
        joint = rf"(?P<through> ?[-–—] ?| {words.through} ?)|,? (?:{words.conjunctions}|&) |, ?"
        part_again = rf"(?:{words.small_words}[ '’]){{0,2}}{part}"
        of = rf",? (?:{words.of}(?: |(?<=['’])))"
        self.first = re.compile(part + numbered, re.I)
        self.further = re.compile(rf"(?:{joint})(?:{part_again})?{numbered}", re.I)
        self.own = re.compile(rf"(?:{of}| ){words.this_contract}(?!\w)", re.I)
        self.owner = re.compile(rf"{of}(?-i:[A-Z])", re.I)
        self.other_after = re.compile(rf"(?:{of}(?:[\w-]+ ){{0,2}}| ){words.documents}(?!\w)", re.I)
        self.other_before = re.compile(rf"(?<!\w)(?!{words.this_contract}){words.documents} $", re.I)


_grammar = cache(_Grammar)


def sections_named(text: str, language: str) -> list[str]:
    """Their numbers, with lists and ranges spelt out. Those of a statute or other document are left out."""
    grammar, position = _grammar(LANGUAGES[language]), 0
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
