"""Matches passages against rationales that users add, with no training.

A trained key means nothing for a text it never saw, so these slots use the frozen encoder. Its vectors are
whitened against ordinary clauses, which discounts what all contracts share. A slot's key is the mean of its
text and examples, and its bar depends on those alone, so it cannot disturb any other slot.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from memnet.cache import Cache, cached
from memnet.calibration import logit, sigmoid
from memnet.passage import Match, Passage, WordWeights
from memnet.runtime import Runtime
from rationales import Rationale, builtin_rationales

SHRINKAGE = 8  # times the mean variance, added to every direction before whitening
STEEPNESS = 6
RIDGE = 0.03  # leaves some distinction to a rationale that repeats a built-in one


def fit_background(vectors: np.ndarray) -> dict[str, np.ndarray]:
    variances, directions = np.linalg.eigh(np.cov(vectors.T))
    whitening = directions / np.sqrt(variances + SHRINKAGE * variances.mean())
    return {"mean": vectors.mean(0).astype(np.float32), "whitening": whitening.astype(np.float16)}


def window_vectors(runtime: Runtime, texts: Sequence[str], cache: Cache | None = None) -> list[np.ndarray]:
    """For each text, the frozen encoder's (windows, width) vectors."""

    def encode(unseen: list[str]) -> list[bytes]:
        owners, windows = runtime.windows(unseen)
        parts: list[list[bytes]] = [[] for _ in unseen]
        # In slices, because the engine also returns every token's vector.
        for start in range(0, len(windows), 512):
            for row, output in enumerate(runtime.sentence_engine.run(windows[start : start + 512]), start):
                parts[owners[row]].append(output[0].astype(np.float16).tobytes())
        return [b"".join(part) for part in parts]

    scope = f"{runtime.model.settings.encoder} {runtime.sentence_engine.name}"
    width = runtime.model.network["grounds.keys"].shape[1]
    stored = cached(cache, scope, texts, encode)
    return [np.frombuffer(data, np.float16).reshape(-1, width).astype(np.float32) for data in stored]


def embed(runtime: Runtime, texts: Sequence[str], cache: Cache | None = None) -> np.ndarray:
    """One unit vector for each text."""
    width = runtime.model.network["grounds.keys"].shape[1]
    vectors = [vectors.mean(0) for vectors in window_vectors(runtime, texts, cache)]
    return _unit(np.array(vectors, np.float32).reshape(-1, width))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)


class TaughtSlots:
    def __init__(self, runtime: Runtime, rationales: Sequence[Rationale], floor: float) -> None:
        self._runtime = runtime
        self._ids = [rationale.id for rationale in rationales]
        self._floor = floor
        self._mean = runtime.model.background["mean"]
        self._whitening = runtime.model.background["whitening"].astype(np.float32)
        # (slots, width) each. A clause reaches the threshold where its product with both is 1.
        self._keys, self._distinctions = np.stack([self._key_pair(rationale) for rationale in rationales], 1)

    def match(self, passages: Sequence[Passage], cache: Cache | None) -> list[list[Match]]:
        vectors = window_vectors(self._runtime, [passage.whole for passage in passages], cache)
        at_bar = logit(np.array(self._runtime.model.settings.threshold))
        fits = (
            np.minimum(own @ self._keys.T, own @ self._distinctions.T) for own in map(self._whiten, vectors)
        )
        scores = [sigmoid(at_bar + STEEPNESS * (fit - 1)) for fit in fits]
        return [self._explain(*pair) for pair in zip(passages, scores, strict=True)]

    def _key_pair(self, rationale: Rationale) -> np.ndarray:
        """Its key, and the part of it that the built-in rationales of its category do not say.

        Without the second, "closes the account of a user who has died" matches any closing of an account.
        """
        key = distinction = self._vectors((rationale.text, *rationale.examples)).mean(0)
        if siblings := tuple(r.text for r in builtin_rationales() if r.category == rationale.category):
            known = self._vectors(siblings)
            shares = np.linalg.solve(known @ known.T + RIDGE * np.eye(len(known)), known @ key)
            distinction = key - shares @ known
        # The more examples there are, the more a true match resembles their mean as they themselves do.
        count = len(rationale.examples)
        bar = 0.33 + 0.31 * count / (count + 1.4)
        return np.array([part / (bar * (part @ part)) for part in (key, distinction)], np.float32)

    def _vectors(self, texts: tuple[str, ...]) -> np.ndarray:
        return self._whiten(_teaching_vectors(self._runtime, texts))

    def _whiten(self, vectors: np.ndarray) -> np.ndarray:
        return _unit((vectors - self._mean) @ self._whitening)

    def _explain(self, passage: Passage, scores: np.ndarray) -> list[Match]:
        slots = np.flatnonzero(scores.max(0) >= self._floor)
        if not len(slots):
            return []
        offsets = self._runtime.offsets(passage.whole)
        windows = self._runtime.windows([passage.whole])[1]
        needed = np.unique(scores[:, slots].argmax(0)).tolist()
        outputs = dict(
            zip(needed, self._runtime.sentence_engine.run([windows[w] for w in needed]), strict=True)
        )
        found = []
        for slot in slots:
            window = int(scores[:, slot].argmax())
            # The vector is the mean of the tokens', so this is each token's exact part in the match.
            parts = outputs[window][1][: len(windows[window])] @ (self._whitening @ self._keys[slot])
            evidence = WordWeights(passage, offsets[window]).evidence(parts - parts.mean())
            found.append(Match(self._ids[slot], round(float(scores[window, slot]), 4), evidence))
        return found


@lru_cache(maxsize=4096)
def _teaching_vectors(runtime: Runtime, texts: tuple[str, ...]) -> np.ndarray:
    return embed(runtime, texts)
