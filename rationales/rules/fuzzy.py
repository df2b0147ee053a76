"""Rules as a training signal: a fuzzy-logic loss, and the teacher of Hu et al. (2016).

Truth values are probabilities, joined by the product t-norm. Only arithmetic and indexing touch them, so
they may be torch tensors. No label is needed, so unlabelled clauses count too.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rationales.rules.facts import TextFacts
from rationales.rules.formulas import UNFAIR, Acts, And, Formula, Is, Mentions, Not, Or, Rule, walk

HARD_WEIGHT = 8.0  # log-odds; finite, so that a label can still outvote a rule


def is_trainable(rule: Rule) -> bool:
    """Whether the rule decides a category from the clause's own words and categories alone."""
    return (rule.adds or rule.removes) and all(
        isinstance(part, And | Or | Not | Acts)
        or (isinstance(part, Mentions) and part.part == "text")
        or (isinstance(part, Is) and part.levels == UNFAIR)
        for part in walk(rule.condition)
    )


class FuzzyRules:
    """The trainable rules, with their word tests run once on `texts`.

    `categories` names the columns of the probabilities, and `rows` says which texts a batch holds.
    `convert` makes an array of their kind, such as `torch.as_tensor`.
    """

    def __init__(
        self,
        rules: Sequence[Rule],
        texts: Sequence[str],
        categories: Sequence[str],
        convert: Callable[[np.ndarray], Any] = np.asarray,
    ) -> None:
        self._columns = {category: column for column, category in enumerate(categories)}
        self._cases = [
            (rule, category)
            for rule in filter(is_trainable, rules)
            for category in rule.categories
            if category in self._columns
        ]
        self._convert = convert
        self._crisp: dict[Formula, np.ndarray] = {}
        facts = TextFacts(texts)
        for rule, _ in self._cases:
            self._ground(rule.condition, facts, len(texts))

    def _ground(self, formula: Formula, facts: TextFacts, count: int) -> None:
        """Settles each largest part that no probability enters."""
        if not any(isinstance(part, Is) for part in walk(formula)):
            self._crisp[formula] = np.zeros(count, np.float32)
            self._crisp[formula][list(facts.satisfying(formula, set(range(count))))] = 1
        elif isinstance(formula, Not | And | Or):
            for operand in (formula.operand,) if isinstance(formula, Not) else formula.operands:
                self._ground(operand, facts, count)

    def penalty(self, probabilities: Any, rows: Sequence[int]) -> Any:
        """For each clause, the weighted degree to which it breaks the rules."""
        total = probabilities[:, 0] * 0
        for rule, category in self._cases:
            flagged = probabilities[:, self._columns[category]]
            applies = self._applies(rule, category, probabilities, rows)
            total = total + (rule.weight or HARD_WEIGHT) * applies * (1 - flagged if rule.adds else flagged)
        return total

    def votes(self, probabilities: Any, rows: Sequence[int]) -> Any:
        """For each clause and category, the log-odds that the rules add."""
        total = probabilities * 0
        for rule, category in self._cases:
            weight = (rule.weight or HARD_WEIGHT) * (1 if rule.adds else -1)
            total[:, self._columns[category]] += weight * self._applies(rule, category, probabilities, rows)
        return total

    def teacher(self, probabilities: Any, rows: Sequence[int], strength: float = 1.0) -> Any:
        """The probabilities projected towards the rules: q ∝ p · exp(-strength · broken weight)."""
        raised = probabilities * math.e ** (strength * self.votes(probabilities, rows))
        return raised / (raised + (1 - probabilities))

    def _applies(self, rule: Rule, category: str, probabilities: Any, rows: Sequence[int]) -> Any:
        """The truth of the condition, were the rule's own category as the rule forbids."""

        def flagged(of: str) -> Any:
            if of == category:
                return 0.0 if rule.adds else 1.0
            return probabilities[:, self._columns[of]] if of in self._columns else 0.0

        def truth(formula: Formula) -> Any:
            match formula:
                case _ if formula in self._crisp:
                    return self._convert(self._crisp[formula][np.asarray(rows, dtype=int)])
                case Is(categories):
                    return 1 - math.prod(1 - flagged(of) for of in categories or (category,))
                case Not(operand):
                    return 1 - truth(operand)
                case And(operands):
                    return math.prod(map(truth, operands))
                case Or(operands):
                    return 1 - math.prod(1 - truth(operand) for operand in operands)

        return truth(rule.condition)
