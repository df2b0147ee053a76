"""A candidate beside the live model, and whether it is clearly the better one.

The test counts mistakes and not F1. Held-out judgements can be wrong too, and random errors in them favour
neither model's count of mistakes, whereas they can raise the F1 of the model that flags more.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from math import comb
from typing import Literal, NamedTuple

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from claudette.analysis.exports.presenting import category_in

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


class Conclusion(NamedTuple):
    kind: Literal["better", "worse", "unclear"]
    reason: str


@dataclass
class ModelComparison:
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
        """The categories in which anything was judged unfair or flagged."""
        rows = ((category_in(key, get_language()).name, row) for key, row in self.categories.items())
        return sorted((pair for pair in rows if pair[1] != Row()), key=lambda pair: pair[0])

    @property
    def verdict(self) -> Conclusion:
        if not self.held_out:
            return Conclusion("unclear", _("No judgement was held out to test it on."))
        score = _("It fixes %(fixed)d and breaks %(broken)d of the %(held_out)d held-out clauses.")
        score %= vars(self)
        if self.broken > self.fixed:
            return Conclusion("worse", score)
        doubt = self._doubt()
        return Conclusion("unclear", f"{score} {doubt}") if doubt else Conclusion("better", score)

    def _doubt(self) -> str:
        if self.chance > SIGNIFICANCE:
            return _("That is too little to tell from chance.")
        if hurt := [name for name, row in self.named_rows if row.added_mistakes > CATEGORY_SLACK]:
            return _("But it makes more mistakes in: %(categories)s.") % {"categories": ", ".join(hurt)}
        if self.total.unfair and (self.total.candidate.f1 or 0) < (self.total.live.f1 or 0):
            return _("But its F1 is lower.")
        if self.lost > MAX_LOST * self.flags + FLAG_SLACK:
            return _("But it drops %(lost)d of %(flags)d flags on unjudged clauses.") % vars(self)
        if self.gained > MAX_GAINED * self.flags + FLAG_SLACK:
            return _("But it adds %(gained)d flags to the %(flags)d on unjudged clauses.") % vars(self)
        return ""


def compare(
    held_out: Iterable[tuple[Mapping[str, bool], Flags, Flags]], unjudged: Iterable[tuple[Flags, Flags]]
) -> ModelComparison:
    """Takes each clause's labels, if it has any, then the live model's flags and the candidate's."""
    result = ModelComparison()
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
