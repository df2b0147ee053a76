"""Experts' rules as a training signal, also on clauses that nobody labelled."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from claudette_lab.corpora import Example
from claudette_lab.training.loop import Penalty
from rationales import builtin_rationales
from rationales.rules import parse_rules, shipped_rules
from rationales.rules.fuzzy import FuzzyRules

PRIOR = 0.1  # before any rule speaks, of a clause being unfair in a category
TAUGHT_PER_CATEGORY = 60


def _ground(examples: Sequence[Example], categories: Sequence[str], **options: object) -> FuzzyRules:
    rules = parse_rules(shipped_rules("training"), builtin_rationales())
    return FuzzyRules(rules, [example.text for example in examples], categories, **options)  # type: ignore[arg-type]


def taught_by_rules(unlabelled: Sequence[Example], categories: Sequence[str], seed: int) -> list[Example]:
    """Unlabelled clauses under the teacher's labels: some of each category, and many fair ones."""
    # The teacher of Hu et al., over a network that knows nothing yet.
    prior = np.full((len(unlabelled), len(categories)), PRIOR)
    beliefs = _ground(unlabelled, categories).teacher(prior, range(len(unlabelled)), strength=1.5)
    order = np.random.default_rng(seed).permutation(len(unlabelled))
    unfair = {row for column in beliefs.T for row in order[column[order] >= 0.5][:TAUGHT_PER_CATEGORY]}
    fair = order[beliefs.max(1)[order] <= PRIOR + 1e-6][: 8 * len(unfair)]
    return [
        replace(
            unlabelled[row],
            labels={c: float(b) for c, b in zip(categories, beliefs[row], strict=True) if b > PRIOR + 1e-6},
            links={},
            levels={},
        )
        for row in sorted({*unfair, *fair})
    ]


def rule_penalty(examples: Sequence[Example], categories: Sequence[str], weight: float) -> Penalty:
    fuzzy = _ground(examples, categories, convert=torch.as_tensor)

    def penalty(rows: np.ndarray, probabilities: Tensor) -> Tensor:
        return weight * fuzzy.penalty(probabilities.cpu(), rows.tolist()).mean()

    return penalty
