"""Rules as a training signal: a fuzzy-logic loss, and the teacher of Hu et al. (2016).

Truth values are probabilities, joined by the product t-norm. Only arithmetic and indexing touch them, so
they may be torch tensors. No label is needed, so unlabelled clauses count too.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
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
        self._convert, self._facts = convert, TextFacts(texts)
        self._crisp = cache(self._settled)

    def _settled(self, formula: Formula) -> np.ndarray | None:
        """Its truth for every text, if no probability enters it."""
        if any(isinstance(part, Is) for part in walk(formula)):
            return None
        texts = range(len(self._facts.texts))
        return np.isin(texts, list(self._facts.can_be(True, formula, set(texts)))).astype(np.float32)

    def penalty(self, probabilities: Any, rows: Sequence[int]) -> Any:
        """For each clause, the weighted degree to which it breaks the rules."""
        total = probabilities[:, 0] * 0
        for rule, category in self._cases:
            flagged = probabilities[:, self._columns[category]]
            applies = self._applies(rule, category, probabilities, rows)
            total = total + (rule.weight or HARD_WEIGHT) * applies * (1 - flagged if rule.adds else flagged)
        return total

    def teacher(self, probabilities: Any, rows: Sequence[int], strength: float = 1.0) -> Any:
        """The probabilities projected towards the rules: q ∝ p · exp(-strength · broken weight)."""
        votes = probabilities * 0  # in log-odds
        for rule, category in self._cases:
            weight = (rule.weight or HARD_WEIGHT) * (1 if rule.adds else -1)
            votes[:, self._columns[category]] += weight * self._applies(rule, category, probabilities, rows)
        raised = probabilities * math.e ** (strength * votes)
        return raised / (raised + (1 - probabilities))

    def _applies(self, rule: Rule, category: str, probabilities: Any, rows: Sequence[int]) -> Any:
        """The truth of the condition, were the rule's own category as the rule forbids."""

        def flagged(of: str) -> Any:
            if of == category:
                return 0.0 if rule.adds else 1.0
            return probabilities[:, self._columns[of]] if of in self._columns else 0.0

        def truth(formula: Formula) -> Any:
            if (crisp := self._crisp(formula)) is not None:
                return self._convert(crisp[np.asarray(rows, dtype=int)])
            match formula:
                case Is(categories):
                    return 1 - math.prod(1 - flagged(of) for of in categories or (category,))
                case Not(operand):
                    return 1 - truth(operand)
                case And(operands):
                    return math.prod(map(truth, operands))
                case Or(operands):
                    return 1 - math.prod(1 - truth(operand) for operand in operands)

        return truth(rule.condition)
