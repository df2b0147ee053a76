"""Finds hard rules that cannot hold together.

A set that passes can be satisfied on every document. Take the categories in the order in which they depend on
each other: for one clause and category, the rules that can apply together always leave a level free. Findings
that depend on each other in a circle are assumed to be whatever makes each rule apply.
"""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations

from rationales.rules.circuit import FALSE, TRUE, Circuit
from rationales.rules.formulas import (
    CLEARLY,
    LEVELS,
    POTENTIALLY,
    UNFAIR,
    And,
    Formula,
    Is,
    Mentions,
    Not,
    Or,
    Rule,
    RuleError,
    Some,
    walk,
)
from rationales.rules.phrases import phrase_for, pieces_of

_CONCLUSION = re.compile(r"(.*\bthen (?:it|the clause) is)(?: always|( never))?", re.IGNORECASE)


def find_contradictions(rules: Sequence[Rule]) -> tuple[list[RuleError], list[RuleError]]:
    """The errors, and warnings about rules that can meet but then both hold."""
    from pysat.solvers import Minisat22

    encoder = _Encoder(rules)
    cases = [(rule, category) for rule in rules for category in rule.categories]
    applies = {(rule.line, category): encoder.applies(rule, category, False) for rule, category in cases}
    might_apply = {(rule.line, category): encoder.applies(rule, category, True) for rule, category in cases}
    errors: dict[int, RuleError] = {}
    warnings: dict[int, RuleError] = {}
    with Minisat22(bootstrap_with=[[TRUE], *encoder.circuit.clauses, *encoder.word_axioms()]) as solver:
        for rule in rules:
            if not any(solver.solve([applies[rule.line, category]]) for category in rule.categories):
                errors[rule.line] = RuleError(
                    rule.line,
                    "The rule can never apply.",
                    "Its conditions exclude each other, or its conclusion.",
                )
        for first, second, category in _opposed(rules):
            if not solver.solve([might_apply[first.line, category], might_apply[second.line, category]]):
                continue
            one, other = applies[first.line, category], applies[second.line, category]
            always = not solver.solve([one, -other]) or not solver.solve([-one, other])
            if not always and first.allowed & second.allowed and (first.removes or second.removes):
                cause = (
                    f"Where this rule and the one on line {first.line} both apply, the finding is removed."
                )
                warnings.setdefault(
                    second.line, RuleError(second.line, cause, 'Add "unless ..." to keep it.')
                )
            else:
                errors.setdefault(second.line, _contradiction(first, second, always))
    return list(errors.values()), list(warnings.values())


def _opposed(rules: Sequence[Rule]) -> Iterator[tuple[Rule, Rule, str]]:
    for first, second in combinations([rule for rule in rules if rule.hard], 2):
        if not first.allowed & second.allowed & UNFAIR and not (first.removes and second.removes):
            yield from ((first, second, c) for c in first.categories if c in second.categories)


def _contradiction(first: Rule, second: Rule, always: bool) -> RuleError:
    names = {(): "not unfair", (POTENTIALLY,): "potentially unfair", (CLEARLY,): "clearly unfair"}
    one, other = (names.get(tuple(rule.allowed & UNFAIR), "unfair") for rule in (first, second))
    where = "" if always else " on any clause that fits both"
    cause = (
        f"This rule contradicts the rule on line {first.line}{where}: it says {other}, and that one {one}."
    )
    fix = 'Add "unless ..." to one so that they cannot meet, or make one "probably".'
    softened = _CONCLUSION.sub(lambda m: f"{m[1]} probably{' not' * bool(m[2])}", second.text)
    return RuleError(second.line, cause, fix, softened if softened != second.text else None)


class _Encoder:
    """Writes conditions about one unknown clause as a circuit."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.circuit = Circuit()
        self.atoms: dict[Hashable, int] = {}
        self.readers: dict[str, set[str]] = {}  # category -> those that a hard rule derives from it
        for rule in rules:
            for category in _categories_in(rule.condition) if rule.hard else ():
                self.readers.setdefault(category, set()).update(rule.categories)

    def applies(self, rule: Rule, category: str, at_worst: bool) -> int:
        """True where the condition holds at some level that the rule forbids."""
        circular = self._derived_from(category) if at_worst else set()

        def encode(formula: Formula, level: int) -> int:
            match formula:
                case Is(categories, levels):
                    return self.circuit.any_of(finding(c, levels, level) for c in categories or (category,))
                case Not(operand):
                    return -encode(operand, level)
                case And(operands):
                    return self.circuit.all_of(encode(operand, level) for operand in operands)
                case Or(operands):
                    return self.circuit.any_of(encode(operand, level) for operand in operands)
                case Some() if circular & _categories_in(formula):
                    return self._atom((formula, rule.line))
            return self._atom(formula)

        def finding(of: str, levels: frozenset[int], level: int) -> int:
            if of == category:
                return TRUE if level in levels else FALSE
            owner = rule.line if of in circular else None
            flagged, clearly = self._atom((of, "flagged", owner)), self._atom((of, "clearly", owner))
            return self.circuit.at_level(flagged, clearly, levels)

        return self.circuit.any_of(encode(rule.condition, level) for level in LEVELS - rule.allowed or UNFAIR)

    def word_axioms(self) -> Iterator[list[int]]:
        """A clause that mentions "indirect loss" mentions "indirect"."""
        tests = [atom for atom in self.atoms if isinstance(atom, Mentions)]
        by_word: dict[str, list[Mentions]] = {}
        for test in tests:
            by_word.setdefault(phrase_for(test.phrase).anchor, []).append(test)
        for longer in tests:
            pieces = pieces_of(longer.phrase)
            # A gap or an open ending could be any word, so it must not complete a shorter phrase.
            sample = " _ ".join(" ".join(words) for words in pieces).replace("*", "_")
            for shorter in (test for words in pieces for word in words for test in by_word.get(word, ())):
                if shorter.part == longer.part and phrase_for(shorter.phrase).find(sample):
                    yield [-self.atoms[longer], self.atoms[shorter]]

    def _atom(self, key: Hashable) -> int:
        if key not in self.atoms:
            self.atoms[key] = self.circuit.variable()
        return self.atoms[key]

    def _derived_from(self, category: str) -> set[str]:
        derived, pending = {category}, [category]
        while pending:
            fresh = self.readers.get(pending.pop(), set()) - derived
            derived |= fresh
            pending += fresh
        return derived


def _categories_in(formula: Formula) -> set[str]:
    return {category for part in walk(formula) if isinstance(part, Is) for category in part.categories}
