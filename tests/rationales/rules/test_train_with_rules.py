import numpy as np
import pytest

from rationales import builtin_rationales
from rationales.rules import parse_rules, shipped_rules
from rationales.rules.fuzzy import FuzzyRules, is_trainable

TEXTS = ["Binding arbitration.", "Hello.", "Our courts."]
COLUMNS = ["arbitration", "jurisdiction"]
RULES = parse_rules(
    """If a clause mentions "binding" then it is probably arbitration.
    If a clause is arbitration and mentions "courts" then it is possibly not jurisdiction.
    If the next clause mentions "hello" then it is probably jurisdiction.
    If a clause is arbitration then it is clearly unfair.""",
    builtin_rationales(),
)


def test_the_penalty_is_the_weighted_degree_of_each_breach():
    probabilities = np.array([[0.5, 0.8], [0.25, 0.9], [0.1, 0.1]])
    penalty = FuzzyRules(RULES, TEXTS, COLUMNS).penalty(probabilities, [2, 0, 1])
    assert penalty == pytest.approx([1 * 0.5 * 0.8, 2 * 0.75, 0])


def test_the_teacher_moves_the_odds_by_the_rules_weights():
    teacher = FuzzyRules(RULES, TEXTS, COLUMNS).teacher(np.full((3, 2), 0.5), [0, 1, 2])
    assert np.log(teacher / (1 - teacher)) == pytest.approx(np.array([[2, 0], [0, 0], [0, -0.5]]))


def test_the_penalty_trains_torch_tensors_without_labels():
    import torch

    fuzzy, logits = FuzzyRules(RULES, TEXTS, COLUMNS, torch.as_tensor), torch.zeros(3, 2, requires_grad=True)
    fuzzy.penalty(logits.sigmoid(), [0, 1, 2]).sum().backward()
    assert logits.grad.sign().tolist() == [[-1, 0], [0, 0], [1, 1]]
    assert fuzzy.teacher(logits.sigmoid().detach(), [0, 1, 2])[0, 0] > 0.8


def test_the_training_rules_speak_for_and_against_every_category():
    rules = parse_rules(shipped_rules("training"), builtin_rationales())
    assert all(map(is_trainable, rules))
    assert len({(rule.categories, rule.adds) for rule in rules}) == 18
