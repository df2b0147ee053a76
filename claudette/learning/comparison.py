"""A candidate beside the live model, and whether it is clearly the better one.

The test counts mistakes and not F1. Held-out judgements can be wrong too, and random errors in them favour
neither model's count of mistakes, whereas they can raise the F1 of the model that flags more.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from math import comb
from typing import Literal, NamedTuple

from rationales import CATEGORIES

SIGNIFICANCE = 0.05
CATEGORY_SLACK = 1  # mistakes that a category may add, net
# Of the live model's flags on unjudged clauses, the shares that may go or be added without a person's look.
MAX_LOST, MAX_GAINED, FLAG_SLACK = 0.25, 0.5, 2

Flags = Collection[str]  # categories


@dataclass
class Tally:
    found: int = 0
    missed: int = 0
    false_alarms: int = 0

    def add(self, truth: bool, flagged: bool) -> None:
        self.found += truth and flagged
        self.missed += truth and not flagged
        self.false_alarms += flagged and not truth

    @property
    def mistakes(self) -> int:
        return self.missed + self.false_alarms

    @property
    def f1(self) -> float | None:
        return 2 * self.found / (2 * self.found + self.mistakes) if self.found or self.mistakes else None


@dataclass
class Row:
    live: Tally = field(default_factory=Tally)
    candidate: Tally = field(default_factory=Tally)

    @property
    def unfair(self) -> int:
        return self.live.found + self.live.missed

    @property
    def added_mistakes(self) -> int:
        return self.candidate.mistakes - self.live.mistakes


class Verdict(NamedTuple):
    kind: Literal["better", "worse", "unclear"]
    reason: str


@dataclass
class Comparison:
    categories: dict[str, Row] = field(default_factory=dict)
    total: Row = field(default_factory=Row)
    held_out: int = 0
    fixed: int = 0  # held-out clauses on which the candidate makes fewer mistakes
    broken: int = 0
    unjudged: int = 0
    flags: int = 0  # the live model's, on the unjudged clauses
    lost: int = 0
    gained: int = 0

    @property
    def chance(self) -> float:
        """A one-sided sign test: how often two equally good models would differ this much."""
        differing = self.fixed + self.broken
        return sum(comb(differing, count) for count in range(self.broken + 1)) / 2**differing

    @property
    def named_rows(self) -> list[tuple[str, Row]]:
        return [
            (each.name, self.categories[key]) for key, each in CATEGORIES.items() if key in self.categories
        ]

    @property
    def verdict(self) -> Verdict:
        if not self.held_out:
            return Verdict("unclear", "No judgement was held out to test it on.")
        score = f"It fixes {self.fixed} and breaks {self.broken} of the {self.held_out} held-out clauses"
        if self.broken > self.fixed:
            return Verdict("worse", f"{score}.")
        if self.chance > SIGNIFICANCE:
            return Verdict("unclear", f"{score}, which is too little to tell from chance.")
        if doubt := self._doubt():
            return Verdict("unclear", f"{score}, but {doubt}.")
        return Verdict("better", f"{score}.")

    def _doubt(self) -> str:
        if hurt := [name.lower() for name, row in self.named_rows if row.added_mistakes > CATEGORY_SLACK]:
            return f"it makes more mistakes in {', '.join(hurt)}"
        if self.total.unfair and (self.total.candidate.f1 or 0) < (self.total.live.f1 or 0):
            return "its F1 is lower"
        if self.lost > MAX_LOST * self.flags + FLAG_SLACK:
            return f"it drops {self.lost} of {self.flags} flags on clauses that nobody has judged"
        if self.gained > MAX_GAINED * self.flags + FLAG_SLACK:
            return f"it adds {self.gained} flags to the {self.flags} on clauses that nobody has judged"
        return ""


def compare(
    held_out: Iterable[tuple[Mapping[str, bool], Flags, Flags]], unjudged: Iterable[tuple[Flags, Flags]]
) -> Comparison:
    """Takes each clause's labels, if it has any, then the live model's flags and the candidate's."""
    result = Comparison()
    for labels, live, candidate in held_out:
        before = result.total.added_mistakes
        for category, truth in labels.items():
            for row in (result.categories.setdefault(category, Row()), result.total):
                row.live.add(truth, category in live)
                row.candidate.add(truth, category in candidate)
        result.held_out += 1
        result.fixed += result.total.added_mistakes < before
        result.broken += result.total.added_mistakes > before
    for live, candidate in unjudged:
        result.unjudged += 1
        result.flags += len(live)
        result.lost += len({*live} - {*candidate})
        result.gained += len({*candidate} - {*live})
    return result
