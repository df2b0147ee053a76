"""Finds hard rules that cannot hold together.

A set that passes can be satisfied on every document. Take the categories in the order in which they depend on
each other: for one clause and category, the rules that can apply together always leave a level free. Findings
that depend on each other in a circle are assumed to be whatever makes each rule apply.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations

from rationales.catalogue import LEVEL_NAMES
from rationales.catalogue import gettext_noop as _
from rationales.rules.circuit import FALSE, TRUE, Circuit
from rationales.rules.formulas import LEVELS, UNFAIR, Formula, Is, Mentions, Rule, RuleError, Some, walk
from rationales.rules.phrases import pieces_of

_LONGEST_PHRASE = 12  # words; beyond this, phrases count as unrelated
_CONCLUSION = re.compile(r"(.*\bthen (?:it|the clause) is)(?: always|( never))?", re.IGNORECASE)


def find_contradictions(rules: Sequence[Rule]) -> tuple[list[RuleError], list[RuleError]]:
    """The errors, and warnings about rules that can meet but then both hold."""
    from pysat.solvers import Minisat22

    encoder = _Encoder(rules)
    cases = [(rule, category) for rule in rules for category in rule.categories]
    applies = {(rule.line, category): encoder.applies(rule, category, False) for rule, category in cases}
    at_worst = {(rule.line, category): encoder.applies(rule, category, True) for rule, category in cases}
    errors: dict[int, RuleError] = {}
    warnings: dict[int, RuleError] = {}
    with Minisat22(bootstrap_with=[[TRUE], *encoder.circuit.clauses, *encoder.word_axioms()]) as solver:
        possible = cache(lambda *literals: solver.solve(literals))
        # What else applies to one clause that each condition fits. This settles most pairs with no search.
        conditions = set(applies.values())
        along = {
            each: conditions.intersection(solver.get_model()) for each in conditions if solver.solve([each])
        }
        for rule in rules:
            if not any(applies[rule.line, category] in along for category in rule.categories):
                fix = _("Its conditions exclude each other, or already say what it concludes.")
                errors[rule.line] = RuleError(rule.line, _("The rule can never apply."), fix)
        for first, second, category in _opposed(rules):
            pair = applies[first.line, category], applies[second.line, category]
            always = any(b in along.get(a, ()) and not possible(a, -b) for a, b in (pair, pair[::-1]))
            harmless = not always and first.allowed & second.allowed and (first.removes or second.removes)
            if second.line in (warnings if harmless else errors):
                continue
            if not possible(at_worst[first.line, category], at_worst[second.line, category]):
                continue
            if harmless:
                cause = _("Where this rule and the one on line %(first)d both apply, the finding is removed.")
                fix = _('Add "unless ..." to keep it.')
                warnings[second.line] = RuleError(second.line, cause, fix, first=first.line)
            else:
                errors[second.line] = _contradiction(first, second, always)
    return list(errors.values()), list(warnings.values())


def _opposed(rules: Sequence[Rule]) -> Iterator[tuple[Rule, Rule, str]]:
    for first, second in combinations([rule for rule in rules if rule.hard], 2):
        if not first.allowed & second.allowed & UNFAIR and not (first.removes and second.removes):
            yield from ((first, second, c) for c in first.categories if c in second.categories)


def _contradiction(first: Rule, second: Rule, always: bool) -> RuleError:
    names = {frozenset({level}): LEVEL_NAMES[level] for level in UNFAIR}
    names |= {frozenset(): _("not unfair"), UNFAIR: _("unfair")}
    one, other = (names[rule.allowed & UNFAIR] for rule in (first, second))
    cause = _("This rule contradicts the rule on line %(first)d: it says %(other)s, and that one %(one)s.")
    if not always:
        cause = _(
            "This rule contradicts the rule on line %(first)d on any clause that fits both: "
            "it says %(other)s, and that one %(one)s."
        )
    fix = _('Add "unless ..." to one so that they cannot meet, or make one "probably".')
    softened = _CONCLUSION.sub(lambda m: f"{m[1]} probably{' not' * bool(m[2])}", second.text)
    suggestion = softened if softened != second.text else None
    return RuleError(second.line, cause, fix, suggestion, first=first.line, one=one, other=other)


class _Encoder:
    """Writes conditions about one unknown clause as a circuit."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.circuit = Circuit()
        self.atoms: dict[Hashable, int] = defaultdict(self.circuit.variable)
        self.readers: dict[str, set[str]] = {}  # category -> those that a hard rule derives from it
        for rule in rules:
            for category in _categories_in(rule.condition) if rule.hard else ():
                self.readers.setdefault(category, set()).update(rule.categories)

    def applies(self, rule: Rule, category: str, at_worst: bool) -> int:
        """True where the condition holds at some level that the rule forbids."""
        circular = self._derived_from(category) if at_worst else set()

        def literal(level: int, formula: Formula) -> int:
            match formula:
                case Is(categories, levels):
                    return self.circuit.any_of(finding(c, levels, level) for c in categories or (category,))
                case Some() if circular & _categories_in(formula):
                    return self.atoms[formula, rule.line]
            return self.atoms[formula]

        def finding(of: str, levels: frozenset[int], level: int) -> int:
            if of == category:
                return TRUE if level in levels else FALSE
            owner = rule.line if of in circular else None
            flagged, clearly = self.atoms[of, "flagged", owner], self.atoms[of, "clearly", owner]
            return self.circuit.at_level(flagged, clearly, levels)

        forbidden = LEVELS - rule.allowed or UNFAIR
        return self.circuit.any_of(
            self.circuit.encode(rule.condition, partial(literal, n)) for n in forbidden
        )

    def word_axioms(self) -> Iterator[list[int]]:
        """A clause that mentions "indirect loss" mentions "indirect"."""
        tests = [(atom, pieces_of(atom.phrase)) for atom in self.atoms if isinstance(atom, Mentions)]
        by_words = {(test.part, *pieces[0]): test for test, pieces in tests if len(pieces) == 1}
        for test, pieces in tests:
            for words in pieces:
                for start, end in combinations(range(len(words[:_LONGEST_PHRASE]) + 1), 2):
                    if shorter := by_words.get((test.part, *words[start:end])):
                        yield [-self.atoms[test], self.atoms[shorter]]

    def _derived_from(self, category: str) -> set[str]:
        derived, pending = {category}, [category]
        while pending:
            fresh = self.readers.get(pending.pop(), set()) - derived
            derived |= fresh
            pending += fresh
        return derived


def _categories_in(formula: Formula) -> set[str]:
    return {category for part in walk(formula) if isinstance(part, Is) for category in part.categories}
