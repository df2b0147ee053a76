"""Matches passages against the slots that the network was trained with."""

from collections.abc import Collection, Sequence

import msgspec
import numpy as np

from memnet.cache import Cache, cached
from memnet.calibration import Calibration
from memnet.passage import Match, Passage, WordWeights
from memnet.runtime import Runtime
from memnet.slots import Slots

MIN_SHARE = 0.25  # of its category's best score, for a rationale to be worth showing
MAX_PER_CATEGORY = 6
# The first stage is one model for all categories, and underrates the rare ones. Their own columns get a say.
SUSPICIOUS_MARGIN = -0.6

_decode = msgspec.msgpack.Decoder(list[Match]).decode


def slot_scores(
    matches: np.ndarray, margins: np.ndarray, slots: Slots, calibration: Calibration
) -> np.ndarray:
    """Calibrates each category's best match, and scales its other slots in proportion."""
    best = slots.best(matches)
    scores = calibration.scores(best, margins[:, : len(slots.categories)])
    return matches * (scores / np.maximum(best, 1e-30))[:, slots.category]


def _token_weights(attention: np.ndarray, word_parts: np.ndarray, idf: np.ndarray) -> np.ndarray:
    """Both things that made the score: where the key looked, and what the word model counted.

    After six layers even "or" and "the" carry a clause's meaning and draw attention, but they tell a reader
    nothing, so common tokens are discounted.
    """
    content = (idf - 1).clip(0.1, 3) ** 2
    looked, counted = attention[: len(idf)] * content, word_parts.clip(min=0) * content
    return looked / (looked.sum() + 1e-9) + 0.8 * counted / (counted.sum() + 1e-9)


class TrainedSlots:
    def __init__(self, runtime: Runtime, in_force: Collection[str], floor: float, gated: bool) -> None:
        """Categories that score under `floor` are not reported."""
        self._runtime = runtime
        self._present = np.array([slot in in_force for slot in runtime.slots.ids])
        self._floor = floor
        self._gate = runtime.model.settings.gate if gated else -np.inf

    def match(self, passages: Sequence[Passage], cache: Cache | None) -> list[list[Match]]:
        runtime = self._runtime
        owners, windows = runtime.windows([passage.masked for passage in passages])
        margins = runtime.model.words.margins(windows)
        suspect = (margins[:, -1] >= self._gate) | (margins[:, :-1].max(1) >= SUSPICIOUS_MARGIN)
        # A window with only the encoder's two markers has nothing to read.
        worth_reading = suspect & (np.array([len(window) for window in windows]) > 2)
        chosen = np.unique(owners[worth_reading]).tolist()
        first_window = np.searchsorted(owners, np.arange(len(passages) + 1))
        rows_of = {passages[number]: range(*first_window[number : number + 2]) for number in chosen}

        def read(unseen: list[Passage]) -> list[bytes]:
            rows = [row for passage in unseen for row in rows_of[passage]]
            to_read = np.flatnonzero(worth_reading[rows])
            outputs = runtime.memory_engine.run([windows[rows[place]] for place in to_read])
            matches = np.zeros((len(rows), len(self._present)), np.float32)
            attention: list[np.ndarray] = [np.empty(0)] * len(rows)
            for place, output in zip(to_read.tolist(), outputs, strict=True):
                matches[place], attention[place] = output
            calibration = runtime.model.settings.calibration
            scores = slot_scores(matches * self._present, margins[rows], runtime.slots, calibration)
            answers, start = [], 0
            for passage in unseen:
                own = slice(start, start + len(rows_of[passage]))
                found = self._explain(
                    passage, [windows[row] for row in rows[own]], scores[own], attention[own]
                )
                answers.append(msgspec.msgpack.encode(found))
                start = own.stop
            return answers

        choices = f"{self._floor} {self._gate} {self._present.tobytes().hex()}"
        scope = f"{runtime.model.id} {runtime.memory_engine.name} {choices}"
        answers = dict(zip(rows_of, cached(cache, scope, list(rows_of), read), strict=True))
        return [_decode(answers[passage]) if passage in answers else [] for passage in passages]

    def _explain(
        self,
        passage: Passage,
        windows: list[list[int]],
        scores: np.ndarray,
        attention: list[np.ndarray],
    ) -> list[Match]:
        """`scores` is (windows, slots). A slot counts in the window where it matches best."""
        slots, best = self._runtime.slots, scores.max(0)
        if best.max() < self._floor:
            return []
        offsets = self._runtime.offsets(passage.masked)
        words: dict[int, tuple[WordWeights, np.ndarray, np.ndarray]] = {}
        found = []
        for category in np.unique(slots.category[best >= self._floor]):
            own = best * slots.membership[category]
            ranked = np.argsort(-own, kind="stable")[:MAX_PER_CATEGORY]
            for slot in ranked[own[ranked] >= MIN_SHARE * own.max()]:
                window = int(scores[:, slot].argmax())
                if window not in words:
                    by_token = self._runtime.model.words.by_token(windows[window])
                    words[window] = WordWeights(passage, offsets[window]), *by_token
                spans, idf, parts = words[window]
                evidence = spans.evidence(_token_weights(attention[window][slot], parts[category], idf))
                found.append(Match(slots.ids[slot], round(float(best[slot]), 4), evidence))
        return found
