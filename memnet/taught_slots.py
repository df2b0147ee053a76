"""Matches passages against what users teach, with no training: new rationales, examples, counterexamples.

These keys are computed from the frozen encoder, since training makes the other one forget whatever the
built-in grounds do not need. Its vectors are whitened against ordinary clauses, which discounts what all
contracts share. A slot's key and bar depend on its own texts alone, so it cannot disturb any other slot.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from memnet.cache import Cache
from memnet.passage import Match, Passage, WordWeights
from memnet.runtime import Runtime, unit
from memnet.slots import logit, sigmoid
from memnet.trained_slots import NEAR_MISS
from rationales import Rationale

STEEPNESS = 6
RIDGE = 0.03
GENERAL = 0.6  # a key this like one of its category's own is no narrower than they are
SAME_WORDS, SAME_SENSE = 0.7, 0.85  # how like a counterexample a clause must be, to each of the encoders


def whitened(runtime: Runtime, vectors: np.ndarray) -> np.ndarray:
    background = runtime.model.background
    return unit((unit(vectors) - background["mean"]) @ background["whitening"])


@lru_cache(maxsize=4096)
def _teaching_vectors(runtime: Runtime, texts: tuple[str, ...], frozen: bool = True) -> np.ndarray:
    return runtime.embed([Passage(text).as_read for text in texts], frozen=frozen)


class TaughtSlots:
    def __init__(self, runtime: Runtime, rationales: Sequence[Rationale]) -> None:
        self._runtime = runtime
        self._ids = [rationale.id for rationale in rationales]
        # (slots, width) each. A clause reaches the threshold where its product with both is 1.
        self._keys, self._distinctions = np.stack([self._key_pair(rationale) for rationale in rationales], 1)
        learnt, none = runtime.model.corrections, np.zeros(self._keys.shape[1] + 1, np.float32)
        self._corrections = np.array([learnt.get(rationale.category, none) for rationale in rationales])

    def logits(self, vectors: np.ndarray) -> np.ndarray:
        """(clauses, width) whitened vectors -> (clauses, slots)."""
        fits = np.minimum(vectors @ self._keys.T, vectors @ self._distinctions.T)
        corrections = vectors @ self._corrections[:, :-1].T + self._corrections[:, -1]
        return logit(self._runtime.model.settings.threshold) + STEEPNESS * (fits - 1) + corrections

    def match(self, passages: Sequence[Passage], cache: Cache | None) -> list[list[Match]]:
        vectors = self._runtime.vectors([passage.as_read for passage in passages], cache)
        scores = sigmoid(self.logits(whitened(self._runtime, np.vstack(vectors))))
        by_passage = np.split(scores, np.cumsum([len(own) for own in vectors])[:-1])
        return [self._explain(*pair) for pair in zip(passages, by_passage, strict=True)]

    def _key_pair(self, rationale: Rationale) -> np.ndarray:
        """Its key, and the part of it that the built-in grounds of its category do not have.

        Without the second, "closes the account of a user who has died" matches any closing of an account.
        """
        runtime, texts = self._runtime, (rationale.text, *rationale.examples)
        key = distinction = whitened(runtime, _teaching_vectors(runtime, texts)).mean(0)
        known = runtime.model.background.get(f"grounds/{rationale.category}")
        if known is not None and (known @ unit(key))[0] < GENERAL:
            known = known.astype(np.float32)
            distinction = (
                key - np.linalg.solve(known @ known.T + RIDGE * np.eye(len(known)), known @ key) @ known
            )
        # The more examples there are, the more a true match resembles their mean as they themselves do.
        count = len(rationale.examples)
        bar = 0.33 + 0.31 * count / (count + 1.4)
        return np.array([part / (bar * (part @ part)) for part in (key, distinction)], np.float32)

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
            parts = tokens[where[slot]] @ (self._runtime.model.background["whitening"] @ self._keys[slot])
            evidence = WordWeights(passage, offsets[where[slot]]).evidence(parts - parts.mean())
            found.append(Match(self._ids[slot], round(float(scores[where[slot], slot]), 4), evidence))
        return found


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
