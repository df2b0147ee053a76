"""Matches passages against what users teach, with no training: new rationales, examples, counterexamples.

These keys are computed from the frozen encoder, since training makes the other one forget whatever the
built-in grounds do not need. Its vectors are whitened against ordinary clauses, which discounts what all
contracts share. A slot's key and bar depend on its own texts alone, so it cannot disturb any other slot.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from memnet.cache import Cache
from memnet.passage import Match, Passage, WordWeights
from memnet.runtime import Runtime, unit
from memnet.slots import logit, sigmoid
from memnet.trained_slots import NEAR_MISS
from memnet.word_model import BUCKETS, tf_idf
from rationales import Rationale

STEEPNESS = 6
RIDGE = 0.03
DISTINCT = 1.3  # times its bar, on what sets a narrow rationale apart
GENERAL = 0.45  # a key this like one of its category's own is no narrower than they are
SAME_WORDS, SAME_SENSE = 0.6, 0.85  # how like a counterexample a clause must be, to each of the encoders


def whitened(runtime: Runtime, vectors: np.ndarray) -> np.ndarray:
    background = runtime.model.background
    return unit((unit(vectors) - background["mean"]) @ background["whitening"])


@lru_cache(maxsize=4096)
def _teaching_vectors(runtime: Runtime, texts: tuple[str, ...], frozen: bool = True) -> np.ndarray:
    return runtime.embed([Passage(text).as_read for text in texts], frozen=frozen)


class TaughtKey(NamedTuple):
    """A clause reaches the threshold where `meaning` plus `wording` gives 1, and `distinction` too."""

    meaning: np.ndarray
    wording: csr_array
    distinction: np.ndarray | None


class TaughtSlots:
    def __init__(self, runtime: Runtime, rationales: Sequence[Rationale]) -> None:
        self._runtime = runtime
        self._ids = [rationale.id for rationale in rationales]
        keys = [_key(runtime, rationale) for rationale in rationales]
        self._meanings = np.array([key.meaning for key in keys])
        self._wordings = vstack([key.wording for key in keys]).T.tocsr()
        self._narrow = [slot for slot, key in enumerate(keys) if key.distinction is not None]
        self._distinctions = np.array([keys[slot].distinction for slot in self._narrow]).reshape(
            -1, len(keys[0].meaning)
        )
        learnt, none = runtime.model.corrections, np.zeros(len(keys[0].meaning) + 1, np.float32)
        self._corrections = np.array([learnt.get(rationale.category, none) for rationale in rationales])

    def logits(self, vectors: np.ndarray, tokens: Sequence[Sequence[int]]) -> np.ndarray:
        """Windows as whitened vectors and as tokens -> (windows, slots)."""
        fits = vectors @ self._meanings.T + (_wordings(self._runtime, tokens) @ self._wordings).toarray()
        fits[:, self._narrow] = np.minimum(fits[:, self._narrow], vectors @ self._distinctions.T)
        corrections = vectors @ self._corrections[:, :-1].T + self._corrections[:, -1]
        return logit(self._runtime.model.settings.threshold) + STEEPNESS * (fits - 1) + corrections

    def match(self, passages: Sequence[Passage], cache: Cache | None) -> list[list[Match]]:
        texts = [passage.as_read for passage in passages]
        vectors = self._runtime.vectors(texts, cache)
        tokens = [window for own in self._runtime.windows(texts) for window in own or [[]]]
        scores = sigmoid(self.logits(whitened(self._runtime, np.vstack(vectors)), tokens))
        by_passage = np.split(scores, np.cumsum([len(own) for own in vectors])[:-1])
        return [self._explain(*pair) for pair in zip(passages, by_passage, strict=True)]

    def _explain(self, passage: Passage, scores: np.ndarray) -> list[Match]:
        slots = np.flatnonzero(scores.max(0) >= NEAR_MISS).tolist()
        if not slots or not (windows := self._runtime.windows([passage.as_read])[0]):
            return []
        offsets, where = self._runtime.offsets(passage.as_read), scores.argmax(0).tolist()
        needed = sorted({where[slot] for slot in slots})
        tokens = dict(
            zip(needed, self._runtime.frozen_engine.map(np.array, [windows[n] for n in needed]), strict=True)
        )
        found = []
        for slot in slots:
            # The vector is the mean of the tokens', so this is each token's exact part in the match.
            parts = tokens[where[slot]] @ (self._runtime.model.background["whitening"] @ self._meanings[slot])
            evidence = WordWeights(passage, offsets[where[slot]]).evidence(parts - parts.mean())
            found.append(Match(self._ids[slot], round(float(scores[where[slot], slot]), 4), evidence))
        return found


def _wordings(runtime: Runtime, windows: Sequence[Sequence[int]]) -> csr_array:
    rows, buckets, values = tf_idf([window[1:-1] for window in windows], runtime.model.words.idf, orders=1)
    return csr_array((values, (rows, buckets)), (len(windows), BUCKETS))


@lru_cache(maxsize=4096)
def _key(runtime: Runtime, rationale: Rationale) -> TaughtKey:
    """The mean of its text and examples, in meaning and in words.

    In a built-in category, a narrow one also has the part of its meaning that the category's grounds lack.
    Without that, "closes the account of a user who has died" matches any closing of an account.
    """
    texts, count = (rationale.text, *rationale.examples), len(rationale.examples)
    meaning = whitened(runtime, _teaching_vectors(runtime, texts)).mean(0)
    windows = [own[0] if own else [] for own in runtime.windows([Passage(text).as_read for text in texts])]
    wording = csr_array(np.full((1, len(texts)), 1 / len(texts))) @ _wordings(runtime, windows)
    # A reason is not worded like a clause, so words count for more as examples come. And the more there
    # are, the more a true match resembles their mean as they themselves do.
    by_words, bar = 0.2 + 0.35 * count / (count + 1), 0.26 + 0.35 * count / (count + 3)
    own_fit = (1 - by_words) * (meaning @ meaning) + by_words * (wording.data @ wording.data)
    distinction = None
    known = runtime.model.background.get(f"grounds/{rationale.category}")
    if known is not None and (known @ unit(meaning)).max() < GENERAL:
        known = known.astype(np.float32)
        rest = (
            meaning - np.linalg.solve(known @ known.T + RIDGE * np.eye(len(known)), known @ meaning) @ known
        )
        distinction = rest / (DISTINCT * bar * (rest @ rest))
    return TaughtKey(
        (1 - by_words) * meaning / (bar * own_fit), by_words * wording / (bar * own_fit), distinction
    )


class Counterexamples:
    """Takes a match away from a clause that is much like a counterexample, and more than like any example.

    The frozen encoder tells the subject and the trained one who may do what, so both have to agree.
    """

    def __init__(self, runtime: Runtime, rationales: Iterable[Rationale]) -> None:
        self._runtime = runtime
        self._refutable = {rationale.id: rationale for rationale in rationales if rationale.counterexamples}

    def without_refuted(
        self, passages: Sequence[Passage], matches: list[list[Match]], cache: Cache | None
    ) -> list[list[Match]]:
        rows = [row for row, own in enumerate(matches) if any(match.key in self._refutable for match in own)]
        if not rows:
            return matches
        texts = [passages[row].as_read for row in rows]
        words, sense = (
            whitened(self._runtime, self._runtime.embed(texts, cache)),
            self._runtime.embed(texts, cache, False),
        )
        for row, vectors in zip(rows, zip(words, sense, strict=True), strict=True):
            matches[row] = [match for match in matches[row] if not self._refuted(match.key, *vectors)]
        return matches

    def _refuted(self, slot: str, words: np.ndarray, sense: np.ndarray) -> bool:
        if not (rationale := self._refutable.get(slot)):
            return False
        runtime, texts = self._runtime, (*rationale.counterexamples, *rationale.examples)
        by_words = whitened(runtime, _teaching_vectors(runtime, texts)) @ words
        by_sense = _teaching_vectors(runtime, texts, frozen=False) @ sense
        nearest = int((by_words + by_sense).argmax())
        is_alike = by_words[nearest] >= SAME_WORDS and by_sense[nearest] >= SAME_SENSE
        return nearest < len(rationale.counterexamples) and is_alike
