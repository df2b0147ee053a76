"""What a rule means: a first-order condition on a clause, and the levels it then allows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from rationales.catalogue import CATEGORIES
from rationales.packs import Rationale

FAIR, POTENTIALLY, CLEARLY = 1, 2, 3
LEVELS = frozenset({FAIR, POTENTIALLY, CLEARLY})
UNFAIR = frozenset({POTENTIALLY, CLEARLY})

Part = Literal["text", "heading", "lead_in"]
Relation = Literal["next", "previous", "neighbour", "qualifier", "next_qualifier", "section", "document"]


class RuleError(ValueError):
    """A rule cannot be used. `suggestion`, where there is one, is the whole line put right.

    `values` fill the placeholders of `cause` and `fix`.
    """

    def __init__(
        self, line: int, cause: str, fix: str, suggestion: str | None = None, **values: object
    ) -> None:
        cause, fix = (cause % values, fix % values) if values else (cause, fix)
        super().__init__(line, cause, fix, suggestion)
        self.line, self.cause, self.fix, self.suggestion = line, cause, fix, suggestion

    def __str__(self) -> str:
        return f"Line {self.line}: {self.cause} {self.fix}"


@dataclass(frozen=True)
class Is:
    """The clause has a finding of one of these categories, at one of these levels.

    With no categories it speaks of the finding that the rule decides. Rules change no other atom.
    """

    categories: tuple[str, ...] = ()
    levels: frozenset[int] = UNFAIR


@dataclass(frozen=True)
class Mentions:
    phrase: str
    part: Part = "text"


@dataclass(frozen=True)
class Like:
    phrase: str
    similarity: float
    part: Part = "text"


@dataclass(frozen=True)
class Cites:
    rationale: str


@dataclass(frozen=True)
class Acts:
    party: Literal["provider", "user"]


@dataclass(frozen=True)
class Not:
    operand: "Formula"


@dataclass(frozen=True)
class _Junction:
    operands: tuple["Formula", ...]

    @cached_property
    def cheapest_first(self) -> list["Formula"]:
        costs = {Mentions: 1, Some: 2, Acts: 3, Like: 4}
        return sorted(
            self.operands, key=lambda operand: max(costs.get(type(part), 0) for part in walk(operand))
        )


class And(_Junction):
    pass


class Or(_Junction):
    pass


@dataclass(frozen=True)
class Some:
    """A clause that stands in this relation to ours satisfies the operand."""

    relation: Relation
    operand: "Formula"


Fact = Mentions | Like | Cites | Acts
Formula = Is | Fact | Not | And | Or | Some
TRUE = And(())


@dataclass(frozen=True)
class Rule:
    """For every clause and each of `categories`: where `condition` holds, the level is in `allowed`."""

    line: int
    text: str
    condition: Formula
    categories: tuple[str, ...]
    allowed: frozenset[int]
    weight: float | None = None  # in log-odds; a hard rule has none
    because: Rationale | str | None = None
    says_unfair: bool = False  # "potentially unfair" does; "not clearly unfair" allows the same, and does not

    @property
    def hard(self) -> bool:
        return self.weight is None

    @property
    def adds(self) -> bool:
        return FAIR not in self.allowed

    @property
    def removes(self) -> bool:
        return self.allowed == {FAIR}


def is_any(categories: tuple[str, ...]) -> bool:
    """Whether these stand for "any category", and are better not listed."""
    return not categories or CATEGORIES.keys() <= set(categories)


def joined(connective: type[And] | type[Or], operands: list[Formula]) -> Formula:
    flat: list[Formula] = []
    for operand in operands:
        flat += (
            operand.operands if isinstance(operand, And | Or) and type(operand) is connective else [operand]
        )
    return flat[0] if len(flat) == 1 else connective(tuple(flat))


def walk(formula: Formula) -> Iterator[Formula]:
    """The formula and everything inside it."""
    yield formula
    match formula:
        case Not(operand) | Some(_, operand):
            yield from walk(operand)
        case And(operands) | Or(operands):
            for operand in operands:
                yield from walk(operand)
