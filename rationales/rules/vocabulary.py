"""The words of the controlled English, and the parser that they make with the grammar."""

import re
from functools import lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING

from rationales.rules.formulas import CLEARLY, FAIR, POTENTIALLY, UNFAIR, Part, Relation

if TYPE_CHECKING:
    from lark import Lark

LEVEL_WORDS = {
    "clearly unfair": frozenset({CLEARLY}),
    "potentially unfair": frozenset({POTENTIALLY}),
    "unfair": UNFAIR,
    "flagged": UNFAIR,
    "clearly fair": frozenset({FAIR}),
    "fair": frozenset({FAIR}),
}
WEIGHTS = {"always": None, "never": None, "possibly": 1.0, "probably": 2.0, "very probably": 4.0}
SIMILARITIES = {"like": 0.45, "similar to": 0.45, "very like": 0.6, "very similar to": 0.6}
QUALIFIERS: dict[str, Relation] = {
    "qualified": "qualifier",
    "qualified by another clause": "qualifier",
    "qualified by the next clause": "next_qualifier",
    "limited by another clause": "qualifier",
    "limited by the next clause": "next_qualifier",
}
THIS_CLAUSE = ("a clause", "the clause", "any clause", "it")
PARTS: dict[str, Part] = {
    "its heading": "heading",
    "the heading": "heading",
    "its section heading": "heading",
    "the section heading": "heading",
    "its lead-in": "lead_in",
}
# Each statement about one of these stands alone, so "does not mention" means "nowhere mentions".
PLACES: dict[str, Relation] = {
    "the next clause": "next",
    "the previous clause": "previous",
    "the section": "section",
    "its section": "section",
    "the document": "document",
}
# Statements about one of these must all be true of the same clause.
_OTHER_CLAUSES: dict[str, Relation] = {
    "neighbouring clause": "neighbour",
    "neighboring clause": "neighbour",
    "linked clause": "qualifier",
    "clause in the section": "section",
    "clause in the document": "document",
}
WITNESSES = {
    f"{some} {noun}": relation for some in ("a", "some", "no") for noun, relation in _OTHER_CLAUSES.items()
}
KEYWORDS = {
    "_IF": ("if", "when"),
    "_UNLESS": ("unless",),
    "_THEN": ("then",),
    "_BECAUSE": ("because",),
    "_OF": ("of",),
    "AND": ("and", "but"),
    "OR": ("or",),
    "SUBJECT": (*THIS_CLAUSE, *PARTS, *PLACES, *WITNESSES),
    "_IT": ("it", "the clause"),
    "_IS": ("is",),
    "NOT": ("not",),
    "DOES_NOT": ("does not", "doesn't"),
    "_ARTICLE": ("a", "an"),
    "LEVEL": tuple(LEVEL_WORDS),
    "_MENTIONS": ("mentions", "mention", "contains", "contain"),
    "_MATCHES": ("matches", "match", "matches rationale", "match rationale"),
    "LIKE": tuple(SIMILARITIES),
    "QUALIFIED": tuple(QUALIFIERS),
    "ONLY": ("only",),
    "PARTY": ("the provider", "the user", "the consumer"),
    "_ACTS": ("acts", "act"),
    "STRENGTH": tuple(WEIGHTS),
}
# Word processors turn straight quotes into those of the writer's language.
OPENING_QUOTES = "\"“„”«'‘"
PHRASE = r"""["“„”][^"“”]*["“”]|«[^»]*»|(?<!\w)['‘](?:[^'’]|['’](?=\w))*['’]"""


def plain(words: str) -> str:
    """The spelling under which the tables above, and the categories, are looked up."""
    words = " ".join(re.split(r"[\s_-]+", words.lower())).strip().replace("lead in", "lead-in")
    return re.sub(r"\b(sentence|term)\b", "clause", words)


def is_reserved(category: str) -> bool:
    """Whether the language has these words for something else, as it has "unfair"."""
    return any(f"{words} ".startswith(f"{plain(category)} ") for each in KEYWORDS.values() for words in each)


def is_ambiguous(category: str) -> bool:
    """Whether its name, such as "unfair arbitration", may also be read as the language's own words."""
    openings = {words.split()[0] for each in KEYWORDS.values() for words in each}
    return not openings.isdisjoint(plain(category).split())


def _any_of(wordings: tuple[str, ...]) -> str:
    pattern = "|".join(sorted(wordings, key=len, reverse=True))
    pattern = re.sub(r"\bclause\b", "(?:clause|sentence|term)", pattern).replace("'", "['’]")
    pattern = re.sub("[ -]", "[ _-]+", pattern)
    pattern = re.sub(r"[^\0-\x7f]", lambda letter: f"(?:{letter[0]}|{letter[0].upper()})", pattern)
    return rf"(?a:{pattern})_*(?![\w-])"  # ASCII only, or "İ" would pass for "i"


@lru_cache(maxsize=8)
def parser_for(category_names: tuple[str, ...]) -> "Lark":
    from lark import Lark

    category = _any_of(category_names)
    comma_or = r"(?:(?:,\s*)?or\b|,)"
    # A higher priority wins where two terminals start with the same word.
    terminals = {name: _any_of(wordings) for name, wordings in KEYWORDS.items()} | {
        "AND": rf"(?:,\s*)?{_any_of(KEYWORDS['AND'])}",
        "OR": r"(?:,\s*)?or\b",
        "CATEGORY.2": rf"(?:as\s+(?:an?\s+)?)?{category}(?:\s+clause\b)?",
        "_OR_CATEGORY.2": rf"{comma_or}(?=\s*(?:an?\s+)?{category})(?:\s*an?\s)?",
        "_AND_LEVEL.2": r"and\s+(?:(?:it\s+)?is\b)?",
        "RATIONALE": r"(?!of\s)\w(?:[\w.-]*\w)?",
        "_OR_RATIONALE.2": rf"{comma_or}(?=\s*[\w.-]*[\d_-])",
        "PHRASE": PHRASE,
        "NEXT_PHRASE.2": rf"(?:(?:,\s*)?(?:or|and)\b|,)(?=\s*[{OPENING_QUOTES}])",
        "_OPEN": r"\(",
        "_CLOSE": r"\)",
        "_COMMA": r",(?=\s*then\b)",
        "_STOP": r"\.",
    }
    grammar = files(__package__).joinpath("grammar.lark").read_text("utf-8")
    grammar += "".join(f"{name}: /{pattern}/i\n" for name, pattern in terminals.items())
    return Lark(grammar, parser="lalr")
