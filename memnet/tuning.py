"""Corrects a trained model from a few judged clauses, with no corpora at hand.

The encoder stays as it is and reads each clause once. Only the word model and the memory's reader learn.
Whatever nobody judged is held to the base model's own scores, which is what keeps it from forgetting.
"""

from collections.abc import Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional

from memnet.batching import by_length
from memnet.calibration import NEAR_MISS, logit, sigmoid
from memnet.corpora import Example
from memnet.encoders import encoder_folder
from memnet.model_file import ModelFile
from memnet.network import MemoryNetwork, pad
from memnet.slots import Slots
from memnet.training.dataset import UNKNOWN, Dataset, encode
from memnet.training.loop import Progress, fit, plan_batches
from memnet.training.recipe import Recipe
from memnet.training.system import Claudette
from memnet.weights import merge_adapter, restore_network, trained_weights
from memnet.windows import load_tokenizer
from memnet.word_model import WordModel, tf_idf

RECIPE = Recipe(epochs=6, batch_size=32, learning_rate=2e-3, word_dropout=0)
MIN_CLAUSES_SEEN = 4_000  # a small workspace takes more epochs
ANCHOR_WEIGHT = 0.3  # of an unjudged score, where a judged one has 1
ALIKE = 0.12  # cosine of TF-IDF vectors
WORD_STIFFNESS = 0.05  # the penalty on changing the word model's weights
RARE_IDF = 5  # n-grams in under 2% of clauses
FIRST_STAGE_ROOM = 1.5  # how far above the first stage's cut an unfair clause should be
FIRST_STAGE_SLOPE = 8
READING_SHARE = 0.8  # of the time


class Goal(NamedTuple):
    """What each calibrated score should be, and how much that matters. Both are (clauses, categories)."""

    targets: np.ndarray
    weights: np.ndarray


class Wording:
    """Clauses as TF-IDF vectors over the buckets that they use."""

    def __init__(self, tokens: list[list[int]], idf: np.ndarray) -> None:
        rows, buckets, values = tf_idf(tokens, idf)
        self.buckets, columns = np.unique(buckets, return_inverse=True)
        self.vectors = csr_array((values, (rows, columns)), (len(tokens), len(self.buckets)))


class RememberingEncoder(nn.Module):
    """Stands in for a fixed encoder on the clauses that it has read."""

    def __init__(self, encoder: nn.Module, sequences: list[list[int]], progress: Progress) -> None:
        super().__init__()
        self.vectors: dict[tuple[int, ...], Tensor] = {}
        done, total = 0, sum(map(len, sequences))
        for rows in by_length(sequences, 1024):
            ids, mask = pad([sequences[row] for row in rows])
            for row, vectors in zip(rows, encoder(ids, mask).last_hidden_state, strict=True):
                self.vectors[tuple(sequences[row])] = vectors[: len(sequences[row])].half()
            done += int(mask.sum())
            progress(done / total)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> SimpleNamespace:
        rows = zip(input_ids.tolist(), attention_mask.sum(1).tolist(), strict=True)
        known = [self.vectors[tuple(ids[:length])] for ids, length in rows]
        return SimpleNamespace(last_hidden_state=nn.utils.rnn.pad_sequence(known, batch_first=True).float())


def fine_tune(
    base: ModelFile, lessons: Sequence[Example], unjudged: Sequence[str], progress: Progress
) -> ModelFile:
    """Texts must be masked as the detector masks them. The result holds weights, and none of the texts."""
    slots = Slots.built_in(base.settings.slots)
    texts = [*unjudged, *(rationale.text for rationale in slots.rationales)]
    anchors = [Example(text, unknown=frozenset(slots.categories)) for text in texts]
    data = encode([*lessons, *anchors], load_tokenizer(encoder_folder(base.settings.encoder)), slots)
    network = merge_adapter(restore_network(base))
    network.encoder = RememberingEncoder(
        network.encoder, data.tokens, lambda done: progress(done * READING_SHARE)
    )

    matches, grounds = _read(network, data)
    # Damping changes no flag, and without it the corrections below are linear.
    undamped = replace(base.settings.calibration, damping=0)
    scores = undamped.scores(slots.best(matches), base.words.margins(data.tokens)[:, :-1])
    wording = Wording(data.tokens, base.words.idf)
    goal = _goal(data.labels, scores, wording)
    # Where an unjudged clause comes near a flag, the order of its rationales is held too.
    held = ((data.labels < 0) & (scores >= NEAR_MISS))[:, slots.category]
    data.links[held] = grounds[held].clip(max=0.999)

    tuned = replace(base, words=_correct_words(base, data, wording, scores, goal))
    _correct_reader(
        network, tuned, data, goal, lambda done: progress(READING_SHARE + done * (1 - READING_SHARE))
    )
    return replace(tuned, network=base.network | trained_weights(network))


@torch.no_grad()
def _read(network: MemoryNetwork, data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    matches, grounds = np.zeros_like(data.links), np.zeros_like(data.links)
    for rows in by_length(data.tokens, 4096):
        recall = network(*pad([data.tokens[row] for row in rows]))
        matches[rows], grounds[rows] = recall.matches.numpy(), recall.grounds.sigmoid().numpy()
    return matches, grounds


def _goal(labels: np.ndarray, scores: np.ndarray, wording: Wording) -> Goal:
    """An unjudged clause that is most like a corrected one is let go, or it would argue for the mistake."""
    judged = labels >= 0
    corrected = judged & (abs(labels - scores) > 0.5)
    weights = np.where(judged, 1, ANCHOR_WEIGHT)
    lessons = np.flatnonzero(judged.any(1))
    columns = wording.vectors[lessons].T.tocsr()
    for start in range(0, len(labels) if len(lessons) else 0, 256):
        rows = slice(start, start + 256)
        likeness = (wording.vectors[rows] @ columns).toarray()
        let_go = corrected[lessons[likeness.argmax(1)]] & (likeness.max(1) >= ALIKE)[:, None]
        weights[rows][let_go & ~judged[rows]] = 0
    return Goal(np.where(judged, labels, scores), weights)


def _correct_words(
    base: ModelFile, data: Dataset, wording: Wording, scores: np.ndarray, goal: Goal
) -> WordModel:
    words, settings = base.words, base.settings
    features = settings.calibration.word_weight * wording.vectors
    columns = zip(logit(scores).T, goal.targets.T, goal.weights.T, strict=True)
    changes = [_small_change(features, *column) for column in columns]
    # The first stage only ever opens wider, and only on rare words: common ones would let everything in.
    room = words.margins(data.tokens)[:, -1] - settings.gate - FIRST_STAGE_ROOM
    rare = FIRST_STAGE_SLOPE * wording.vectors * (words.idf[wording.buckets] >= RARE_IDF)
    unfair = data.unfair * 1.0
    opening = _small_change(rare.tocsr(), FIRST_STAGE_SLOPE * room, unfair, unfair).clip(min=0)
    weights = words.weights.copy()
    weights[:, wording.buckets] += np.array([*changes, opening])
    return replace(words, weights=weights)


def _small_change(
    features: csr_array, logits: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Logistic regression with soft targets, on top of the given logits."""

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        now = logits + features @ change
        value = weights @ (np.logaddexp(0, now) - targets * now) + WORD_STIFFNESS * (change @ change) / 2
        return value, features.T @ (weights * (sigmoid(now) - targets)) + WORD_STIFFNESS * change

    return minimize(loss, np.zeros(features.shape[1]), method="L-BFGS-B", jac=True, tol=1e-3).x


def _correct_reader(
    network: MemoryNetwork, model: ModelFile, data: Dataset, goal: Goal, progress: Progress
) -> None:
    calibration = model.settings.calibration
    rest = calibration.word_weight * model.words.margins(data.tokens)[:, :-1] + calibration.offsets
    fixed = torch.tensor(np.stack([rest, *goal]), dtype=torch.float32)

    def score_loss(rows: np.ndarray, best: Tensor) -> Tensor:
        rest, targets, weights = fixed[:, rows]
        # Padded and not clamped, so that a clause which the network rules out still has a gradient.
        logits = calibration.match_weight * ((best + 1e-7).log() - (1 - best + 1e-5).log()) + rest
        return functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum") / len(
            rows
        )

    # The system's own category loss is on raw matches and would undo the calibration, so ours replaces it.
    data = replace(data, labels=np.full_like(data.labels, UNKNOWN))
    recipe = replace(RECIPE, epochs=max(RECIPE.epochs, MIN_CLAUSES_SEEN // len(data.tokens)))
    system = Claudette(network.requires_grad_(), Slots.built_in(model.settings.slots), recipe)
    every_clause = plan_batches(data, np.full(len(data.tokens), np.inf), recipe)
    fit(system, data, every_clause, recipe, progress, score_loss)
