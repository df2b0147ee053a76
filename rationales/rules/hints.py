"""Explains a line that does not parse: the cause, and the nearest thing that would."""

import re
from collections.abc import Sequence
from typing import Any

from rationales.catalogue import CATEGORIES
from rationales.catalogue import gettext_noop as _
from rationales.rules.formulas import RuleError
from rationales.rules.vocabulary import KEYWORDS, OPENING_QUOTES, PHRASE

_SHAPE = _('A rule reads like: If a clause is arbitration and mentions "binding" then it is clearly unfair.')
_DESCRIPTIONS = {
    "CATEGORY": _("a category"),
    "LEVEL": _('a level such as "clearly unfair"'),
    "PHRASE": _("a phrase in quotes"),
    "RATIONALE": _("a rationale's id"),
    "SUBJECT": _('a subject such as "a clause"'),
    "_CLOSE": _("a closing bracket"),
    "_STOP": _("a full stop"),
} | {
    name: f'"{KEYWORDS[name][0]}"'
    for name in ("_IF", "AND", "OR", "_THEN", "_IT", "_IS", "_MENTIONS", "_ACTS")
}
_UP_TO_KEYWORD = re.compile(r"[\w' -]+?(?= (?:and|or|then|unless|because)\b|\s*[^\w' -]|$)", re.IGNORECASE)
_OTHER_NAMES = {name: each.id.replace("_", " ") for each in CATEGORIES.values() for name in each.other_names}


def nearest(word: str, choices: Sequence[str], cutoff: int = 50) -> str | None:
    from rapidfuzz import fuzz, process

    best = process.extractOne(word, choices, scorer=fuzz.WRatio, processor=str.lower, score_cutoff=cutoff)
    return best[0] if best else None


def explain_syntax(parser: Any, error: Any, text: str, line: int, categories: Sequence[str]) -> RuleError:
    at_end = getattr(error, "token", None) is not None and error.token.type == "$END"
    position = len(text) if at_end else error.pos_in_stream
    expected = error.interactive_parser.accepts()
    wanted = _(" or ").join(words for name, words in _DESCRIPTIONS.items() if name in expected)
    rest = text[position:]
    if rest.strip(". ") == "":
        cause, fix = _("The rule ends too soon: it needs %(wanted)s."), _("Keep it on one line.")
        return RuleError(line, cause, f"{fix} {_SHAPE}", wanted=wanted)
    if rest[0] in OPENING_QUOTES and not re.match(PHRASE, rest):
        return RuleError(line, _("A quotation mark is never closed."), _("Close it after the phrase."))
    found = (_UP_TO_KEYWORD.match(rest) or re.match(r"\S+", rest) or [rest])[0].strip('".') or rest[0]

    def replacing(old: str, new: str, cause: str) -> RuleError:
        suggestion = text[:position] + new + rest[len(old) :]
        fix = _("Write %(words)s.") if new[0] == '"' else _("Did you mean %(words)s?")
        words = new if new[0] == '"' else f'"{new.strip()}"'
        checked = suggestion if _parses(parser, suggestion) else None
        return RuleError(line, cause, fix, checked, words=words, found=f'"{old}"')

    if expected == {"_IT"} and _parses(parser, f"{text[:position]}it is {rest}"):
        return replacing("", "it is ", _('Words are missing after "then".'))
    if "$END" in expected and rest.lower().startswith("if "):
        return RuleError(line, _("There are two rules on this line."), _("Give each its own."))
    if "PHRASE" in expected:
        return replacing(found, f'"{found}"', _("A phrase needs quotation marks."))
    wordings = [words for name in sorted(expected) for words in KEYWORDS.get(name, ())]
    if slip := _misspelling(rest, [*wordings, *(categories if "CATEGORY" in expected else ())]):
        no_category = _("There is no category %(found)s.")
        no_expression = _("There is no expression %(found)s.")
        return replacing(*slip, no_category if slip[1] in categories else no_expression)
    if "CATEGORY" in expected:
        cause = _("There is no category or level %(found)s.")
        if closest := nearest(found, [*categories, *_OTHER_NAMES, *KEYWORDS["LEVEL"]], cutoff=75):
            return replacing(found, _OTHER_NAMES.get(closest, closest), cause)
        levels = _('The levels are "not unfair", "potentially unfair" and "clearly unfair".')
        fix = " ".join([levels, _("The categories are %(names)s.")])
        return RuleError(line, cause, fix, found=f'"{found}"', names=", ".join(categories[:40]))
    cause = _("Expected %(wanted)s, but found %(found)s.")
    return RuleError(line, cause, _SHAPE, wanted=wanted or _("the end of the rule"), found=f'"{found}"')


def _misspelling(rest: str, wordings: Sequence[str]) -> tuple[str, str] | None:
    """The first words of `rest`, and the wording that they nearly spell."""
    from rapidfuzz import fuzz

    openings = [rest[: word.end()] for word in re.finditer(r"\w+", rest)][:6]
    pairs = [
        (fuzz.ratio(typed.lower(), words), len(words), typed, words)
        for typed in openings
        for words in wordings
    ]
    score, _length, typed, words = max(pairs, default=(0, 0, "", ""))
    return (typed, words) if 75 <= score < 100 else None


def _parses(parser: Any, text: str) -> bool:
    from lark import UnexpectedInput

    try:
        parser.parse(text)
    except UnexpectedInput:
        return False
    return True
