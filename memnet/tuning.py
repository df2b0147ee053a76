"""Corrects a trained model from a few judged clauses, without torch or the corpora.

The encoder and where each key looks stay as they are, so every correction is a logistic regression on what
the key found. Whatever nobody judged is held to the base model's own scores, which keeps it from forgetting.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, hstack

from memnet.cache import Cache
from memnet.model_file import ModelFile
from memnet.passage import Passage
from memnet.runtime import Runtime
from memnet.slots import attend, sigmoid, softmax_over_tokens
from memnet.taught_slots import TaughtSlots, whitened
from memnet.trained_slots import NEAR_MISS
from memnet.word_model import BUCKETS, WordModel, tf_idf
from rationales import GROUNDS, Rationale, category_named

Progress = Callable[[float], None]  # the share done, from 0 to 1

ANCHOR_WEIGHT = 0.3  # of an unjudged score, where a judged one has 1
ALIKE = 0.12  # cosine of TF-IDF vectors
STIFFNESS = 0.05  # the penalty on changing a weight
TAUGHT_WEIGHT = 5  # a key made from a few examples has less to lose than a trained one
TAUGHT_UNFAIR_WEIGHT = 4  # unfair clauses are few, and the rest would otherwise only teach it to flag less
VECTOR_SCALE = 0.25  # brings what a key found to about the length of a TF-IDF vector
RARE_IDF = 5  # n-grams in under 2% of clauses
FIRST_STAGE_ROOM = 0.5  # how far above the first stage's cut an unfair clause should be
FIRST_STAGE_SLOPE = 8
READING_SHARE = 0.8  # of the time


class Lesson(NamedTuple):
    passage: Passage
    labels: Mapping[str, bool] = {}  # a category that is left out was not judged
    grounds: Sequence[str] = ()  # those that the reviewer chose


def fine_tune(
    base: ModelFile,
    lessons: Sequence[Lesson],
    progress: Progress,
    taught: Sequence[Rationale] = (),
    cache: Cache | None = None,
) -> ModelFile:
    """Lessons with no labels are the anchors. The result holds weights, and none of the texts.

    `taught` are a workspace's own rationales, whose categories are corrected too.
    """
    runtime, slots = Runtime(base), base.slots
    # What the grounds say stands in for the terms that a small workspace's documents lack.
    lessons = [*lessons, *(Lesson(Passage(ground.text)) for ground in GROUNDS.values())]
    windows = runtime.windows([lesson.passage.as_read for lesson in lessons])
    lessons = [lesson for lesson, own in zip(lessons, windows, strict=True) if own]
    tokens = [own[0] for own in windows if own]
    rows, buckets, values = tf_idf(tokens, base.words.idf)
    used, columns = np.unique(buckets, return_inverse=True)
    words = csr_array((values, (rows, columns)), (len(tokens), len(used)))
    nearest = _nearest_lessons(words, np.flatnonzero([bool(lesson.labels) for lesson in lessons]))

    logits, found = _read(runtime, lessons, tokens, lambda done: progress(READING_SHARE * done))
    margins = base.words.margins(tokens)
    logits[:, [slots.categories.index(name) for name in base.settings.worded]] += margins[:, :-1]
    labels = {name: _labels(lessons, name, taught, for_taught=False) for name in slots.categories}
    flags = sigmoid(logits) >= base.settings.threshold
    # A category in which the reviewers corrected nothing stays exactly as it is.
    wrong = [name for key, name in enumerate(slots.categories) if (labels[name] == ~flags[:, key]).any()]
    worded = [name for name in slots.categories if name in (*wrong, *base.settings.worded)]
    word_model = _with_columns(base, worded)
    keys = {name: array.copy() for name, array in base.keys.items()}
    for key, category in enumerate(slots.categories):
        if category in wrong:
            vectors = VECTOR_SCALE * np.array([own[key] for own in found], np.float32)
            goal = _goal(labels[category], logits[:, key], nearest)
            change = _small_change(hstack([csr_array(vectors), words]).tocsr(), logits[:, key], *goal)
            keys["values"][key] += VECTOR_SCALE * change[: vectors.shape[1]]
            word_model.weights[worded.index(category), used] += change[vectors.shape[1] :]
        _correct_grounds(keys, base, category, lessons, logits, found)
        progress(READING_SHARE + (1 - READING_SHARE) * (key + 1) / len(slots.categories))

    # The first stage only ever opens wider, and only on rare words: common ones would let everything in.
    room = margins[:, -1] - base.settings.gate - FIRST_STAGE_ROOM
    rare = (FIRST_STAGE_SLOPE * words * (base.words.idf[used] >= RARE_IDF)).tocsr()
    unfair = (np.array([*labels.values()]) == 1).any(0).astype(float)
    word_model.weights[-1, used] += _small_change(rare, FIRST_STAGE_SLOPE * room, unfair, unfair).clip(min=0)

    corrections = _correct_taught(runtime, taught, lessons, tokens, nearest, cache)
    settings = replace(base.settings, worded=worded, base=base.id)
    return replace(base, settings=settings, keys=keys, words=word_model, corrections=corrections)


def _with_columns(base: ModelFile, worded: list[str]) -> WordModel:
    weights, bias = np.zeros((len(worded) + 1, BUCKETS), np.float16), np.zeros(len(worded) + 1, np.float32)
    kept = [*map(worded.index, base.settings.worded), -1]
    weights[kept], bias[kept] = base.words.weights, base.words.bias
    return WordModel(base.words.idf, weights, bias)


def _read(
    runtime: Runtime, lessons: Sequence[Lesson], tokens: list[list[int]], progress: Progress
) -> tuple[np.ndarray, list[dict[int, np.ndarray]]]:
    """Every key's logit, and what it found: a ground's only where its category is in question."""
    keys, slots = runtime.model.keys, runtime.model.slots

    def read(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logits, attention = attend(vectors, keys["queries"], keys["values"], softmax_over_tokens)
        return logits + keys["bias"], attention[:, : slots.of_grounds.stop].T @ vectors

    all_logits, found = [], []
    for start in range(0, len(tokens), 128):
        outputs = runtime.engine.map(read, tokens[start : start + 128])
        for lesson, (logits, pooled) in zip(lessons[start:], outputs, strict=False):
            marked = [bool(lesson.labels.get(name)) for name in slots.categories]
            live = (sigmoid(logits[slots.of_categories]) >= NEAR_MISS) | marked
            wanted = np.flatnonzero(np.r_[np.ones_like(live), live[slots.category]]).tolist()
            found.append({key: pooled[key].astype(np.float16) for key in wanted})
            all_logits.append(logits)
        progress(len(found) / len(tokens))
    return np.array(all_logits), found


def _labels(
    lessons: Sequence[Lesson], category: str, taught: Sequence[Rationale], for_taught: bool
) -> np.ndarray:
    """1, 0, or -1 where a lesson says nothing to the trained keys, or to the taught ones.

    A flag is left to the rationales that the reviewer chose, or reports would give a reason that nobody did.
    """
    own = {rationale.id for rationale in taught if rationale.category == category}
    built_in = {ground.id for ground in category_named(category).grounds}
    ours, theirs = (own, built_in) if for_taught else (built_in, own)

    def label(lesson: Lesson) -> int:
        if (truth := lesson.labels.get(category, -1)) != 1 or ours.intersection(lesson.grounds):
            return truth
        return -1 if theirs.intersection(lesson.grounds) or (for_taught and built_in) else 1

    return np.array([label(lesson) for lesson in lessons], float)


def _nearest_lessons(words: csr_array, judged: np.ndarray) -> np.ndarray:
    """For each clause, the judged one that is most like it, or itself if none is alike."""
    nearest, columns = np.arange(words.shape[0]), words[judged].T.tocsr()
    for start in range(0, len(nearest) if len(judged) else 0, 256):
        rows = slice(start, start + 256)
        likeness = (words[rows] @ columns).toarray()
        nearest[rows] = np.where(likeness.max(1) >= ALIKE, judged[likeness.argmax(1)], nearest[rows])
    return nearest


def _goal(labels: np.ndarray, logits: np.ndarray, nearest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Targets and weights. An anchor that is most like a corrected clause would argue for the mistake."""
    judged, scores = labels >= 0, sigmoid(logits)
    corrected = judged & (abs(labels - scores) > 0.5)
    return np.where(judged, labels, scores), np.where(judged, 1, ANCHOR_WEIGHT * ~corrected[nearest])


def _correct_grounds(
    keys: dict[str, np.ndarray],
    base: ModelFile,
    category: str,
    lessons: Sequence[Lesson],
    logits: np.ndarray,
    found: list[dict[int, np.ndarray]],
) -> None:
    grounds = base.slots.grounds[category]
    chosen = [set(lesson.grounds).intersection(grounds) for lesson in lessons]
    for ground in grounds if any(chosen) else ():
        key = base.slots.names.index(ground)
        rows = [row for row, own in enumerate(found) if key in own]
        if rows:
            labels = np.array([ground in chosen[row] if chosen[row] else -1 for row in rows], float)
            vectors = VECTOR_SCALE * np.array([found[row][key] for row in rows], np.float32)
            goal = _goal(labels, logits[rows, key], np.arange(len(rows)))
            keys["values"][key] += VECTOR_SCALE * _small_change(vectors, logits[rows, key], *goal)


def _correct_taught(
    runtime: Runtime,
    taught: Sequence[Rationale],
    lessons: Sequence[Lesson],
    tokens: list[list[int]],
    nearest: np.ndarray,
    cache: Cache | None,
) -> dict[str, np.ndarray]:
    """For each category, what to add to the logits of its taught rationales."""
    judged = {category for lesson in lessons for category in lesson.labels}
    if not (taught := [each for each in taught if each.category in judged]):
        return {}
    vectors = whitened(runtime, runtime.embed([lesson.passage.as_read for lesson in lessons], cache))
    logits = TaughtSlots(runtime, taught).logits(vectors, tokens)
    features, corrections = np.column_stack([vectors, np.ones(len(vectors))]), {}
    for category in sorted({rationale.category for rationale in taught}):
        best = logits[:, [rationale.category == category for rationale in taught]].max(1)
        labels = _labels(lessons, category, taught, for_taught=True)
        targets, weights = _goal(labels, best, nearest)
        weights = TAUGHT_WEIGHT * weights * np.where(labels == 1, TAUGHT_UNFAIR_WEIGHT, 1)
        corrections[category] = _small_change(features, best, targets, weights).astype(np.float32)
    return corrections


def _small_change(
    features: csr_array | np.ndarray, logits: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Logistic regression with soft targets, on top of the given logits."""

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        now = logits + features @ change
        value = weights @ (np.logaddexp(0, now) - targets * now) + STIFFNESS * (change @ change) / 2
        return value, features.T @ (weights * (sigmoid(now) - targets)) + STIFFNESS * change

    return minimize(loss, np.zeros(features.shape[1]), method="L-BFGS-B", jac=True, tol=1e-4).x
