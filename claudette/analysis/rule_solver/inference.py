"""Resolves the network's scores and the rules together, as the most probable state of a Markov logic network.

Each score is a weighted vote for what the network said. A finding can move only in a direction that some rule
asks for, so a rule that raises findings is never satisfied by dropping one.
"""

import math
from collections.abc import Sequence

from claudette.analysis.rule_solver.document import DocumentFacts, Possible, Slot
from claudette.analysis.rule_solver.maxsat import best_assignment
from rationales import Rationale
from rationales.rules.circuit import FALSE, TRUE, Circuit
from rationales.rules.formulas import CLEARLY, LEVELS, POTENTIALLY, UNFAIR, Formula, Is, Rule, Some

TYPICAL_THRESHOLD = 0.4
UNSCORED = 0.02  # the probability given to a category that is not even a near miss
LEAST_VOTE = 0.01  # in log-odds; also the vote for a level, so that any rule outweighs it
_EXACT_PASSES = 4

Case = tuple[Rule, str]


def resolve(
    cases: Sequence[Case], facts: DocumentFacts, before: dict[Slot, int]
) -> tuple[dict[Slot, int], list[set[int]]]:
    """The level of every finding after the rules, and for each case the clauses that it could bear on."""
    possible, reach = _reach(cases, facts, before)
    problem = _Problem(facts, before, possible)
    for (rule, category), positions in zip(cases, reach, strict=True):
        for position in sorted(positions):
            problem.add(rule, (position, category))
    return problem.solve(), reach


def _reach(
    cases: Sequence[Case], facts: DocumentFacts, before: dict[Slot, int]
) -> tuple[Possible, list[set[int]]]:
    """Widens what is possible until no rule adds to it."""
    possible = Possible.exactly(before)

    def widen(assumed: Possible | None) -> list[set[int]]:
        reach = []
        for rule, category in cases:
            hits = facts.where(
                rule.condition, category, assumed, facts.judged if rule.adds else possible.flagged(category)
            )
            reach.append(hits)
            if rule.removes:
                possible.surely_flagged[category] -= hits
            for level in rule.allowed & UNFAIR:
                possible.at[category, level] |= hits
        return reach

    for _ in range(_EXACT_PASSES):
        breadth, reach = possible.breadth(), widen(possible)
        if possible.breadth() == breadth:
            return possible, reach
    # Rules that pass a finding from clause to clause would need a pass for each step.
    widen(None)
    return possible, widen(None)


class _Problem:
    def __init__(self, facts: DocumentFacts, before: dict[Slot, int], possible: Possible) -> None:
        self.facts, self.before, self.possible = facts, before, possible
        self.circuit = Circuit()
        self.required: list[int] = []
        self.votes: list[tuple[int, float]] = []
        self.literals: dict[Slot, tuple[int, int]] = {}  # flagged, clearly
        self.stated_levels: dict[Slot, int] = {}
        self._groups: dict[tuple[int, str, Sequence[int]], int] = {}

    def add(self, rule: Rule, slot: Slot) -> None:
        forbidden = self.circuit.at_level(*self._finding(slot), LEVELS - rule.allowed)
        broken = self.circuit.all_of((forbidden, self._ground(rule.condition, *slot)))
        if rule.adds and isinstance(rule.because, Rationale):
            self.stated_levels[slot] = rule.because.level
        if broken in (TRUE, FALSE):
            return
        if rule.weight is None:
            self.required.append(-broken)
        else:
            self.votes.append((-broken, rule.weight))

    def solve(self) -> dict[Slot, int]:
        for slot, (flagged, clearly) in self.literals.items():
            scored = self.facts.scored(slot)
            if flagged not in (TRUE, FALSE):
                side = 1 if slot in self.before else -1
                margin = _logit(scored.score if scored else UNSCORED) - _logit(TYPICAL_THRESHOLD)
                self.votes.append((side * flagged, max(side * margin, LEAST_VOTE)))
            if clearly not in (TRUE, FALSE):
                level = self.before.get(slot) or self.stated_levels.get(slot) or (scored and scored.level)
                self.votes.append((clearly if level == CLEARLY else -clearly, LEAST_VOTE))
        hard = self.circuit.clauses + [[literal] for literal in self.required]
        true = {TRUE} | best_assignment(hard, self.votes)
        after = {slot: level for slot, level in self.before.items() if slot not in self.literals}
        for slot, (flagged, clearly) in self.literals.items():
            if flagged in true:
                after[slot] = CLEARLY if clearly in true else POTENTIALLY
        return after

    def _finding(self, slot: Slot) -> tuple[int, int]:
        if slot not in self.literals:
            position, category = slot
            lower, upper = (position in self.possible.at[category, level] for level in (POTENTIALLY, CLEARLY))
            if not lower and not upper:
                return FALSE, FALSE
            flagged = TRUE if position in self.possible.surely_flagged[category] else self.circuit.variable()
            clearly = self.circuit.variable() if lower and upper else TRUE if upper else FALSE
            self.literals[slot] = flagged, clearly
        return self.literals[slot]

    def _ground(self, formula: Formula, position: int, category: str) -> int:
        return self.circuit.encode(formula, lambda atom: self._literal(atom, position, category))

    def _literal(self, formula: Formula, position: int, category: str) -> int:
        circuit = self.circuit
        match formula:
            case Is(categories, levels):
                findings = (self._finding((position, of)) for of in categories or (category,))
                return circuit.any_of(circuit.at_level(*finding, levels) for finding in findings)
            case Some(relation, operand):
                group = self.facts.related(relation, position, category)
                key = (id(operand), category, group)
                if key not in self._groups:
                    able = self.facts.where(operand, category, None, set(group))
                    self._groups[key] = circuit.any_of(
                        self._ground(operand, i, category) for i in sorted(able)
                    )
                return self._groups[key]
        return TRUE if self.facts.where(formula, category, None, {position}) else FALSE


def _logit(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(probability / (1 - probability))
