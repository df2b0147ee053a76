import numpy as np
import pytest
import torch

from claudette_lab.evaluation import metrics, runs
from claudette_lab.evaluation.protocols import Fold
from claudette_lab.training.linear import fit_calibration
from claudette_lab.training.recipe import Recipe
from claudette_lab.training.trainer import train
from memnet.slots import sigmoid

SLOTS = runs.padded_memory(0)


def quiet(_share):
    pass


@pytest.mark.parametrize(
    "choices",
    [
        {"system": "claudette"},
        {"supervision": "weak", "rule_weight": 0.1},
        {"system": "membert", "sampler": "attention"},
        {"system": "mann", "sampler": "loss-gain"},
        {"system": "transformer"},
        {"system": "cnn"},
        {"system": "lstm"},
        {"system": "svm"},
    ],
    ids=lambda choices: "-".join(map(str, choices.values())),
)
def test_every_system_learns(choices, tiny_encoder, examples, tmp_path):
    recipe = Recipe(encoder=tiny_encoder, epochs=8, batch_size=6, learning_rate=1e-2, **choices)
    outcome = runs.run_fold(recipe, Fold(examples, examples, examples), SLOTS, tmp_path, quiet)
    scores, truth = outcome["scores"], outcome["truth"]
    assert scores[truth].mean() > 2 * scores[~truth].mean()
    assert "| F1 |" in runs.summarise_linked([outcome], SLOTS)


def test_an_interrupted_run_ends_where_an_unbroken_one_does(tiny_encoder, examples, tmp_path):
    recipe = Recipe(encoder=tiny_encoder, epochs=2)

    def interrupt(share):
        if share > 0.7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(recipe, examples, SLOTS, interrupt, tmp_path / "checkpoint")
    shares = []
    resumed = train(recipe, examples, SLOTS, shares.append, tmp_path / "checkpoint").system.state_dict()
    unbroken = train(recipe, examples, SLOTS, quiet).system.state_dict()
    assert shares[0] > 0.5
    assert all(torch.equal(resumed[name], unbroken[name]) for name in unbroken)


def test_links_teach_which_rationale_comes_first(tiny_encoder, examples):
    trained = train(Recipe(encoder=tiny_encoder, epochs=12, learning_rate=1e-2), examples, SLOTS, quiet)
    linked = [example for example in examples if example.links]
    scores = trained.score(trained.prepare(linked)).slots
    assert {SLOTS.ids[slot] for slot in scores.argmax(1)} == {"TER-24"}


def test_calibration_finds_the_true_slope_and_offsets():
    random = np.random.default_rng(0)
    logits = random.normal(-3, 4, (8000, 2))
    chances = sigmoid(0.6 * logits + [0.5, -0.5])
    fitted = fit_calibration(logits, (random.random(chances.shape) < chances) * 1.0)
    assert abs(sigmoid(fitted.logits(logits)) - chances).mean() < 0.01


def test_memory_statistics_follow_their_definitions():
    scores, links = np.zeros((2, len(SLOTS.ids))), np.zeros((2, len(SLOTS.ids)))
    scores[:, :2] = [[0.9, 0.1], [0.6, 0.2]]
    links[:, :2] = [[1, 0], [0, 1]]
    counted = np.zeros((2, 9), bool)
    counted[:, 0] = True
    assert metrics.memory_statistics(scores, links, counted, SLOTS)[0].tolist() == [1, 0.5, 0.5, 0.5, 1, 0.75]


def test_calibration_error_ignores_low_scores():
    truth, scores = np.array([True, False, True]), np.array([0.75, 0.75, 0.05])
    assert metrics.calibration_error(truth, scores) == 0.25
