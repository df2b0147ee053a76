"""Reads passages with the keys that the network was trained with."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from memnet.cache import Cache, cached
from memnet.passage import Match, Passage, WordWeights
from memnet.runtime import Runtime, read_windows
from memnet.slots import attend, sigmoid, softmax_over_tokens
from memnet.windows import statements

PLAINLY = 0.75  # what a statement must score, read apart from its sentence
NEAR_MISS = 0.1  # a category or cue that scores less is not reported
LIKELY_GROUND = 0.3  # nor is a ground, unless it is its category's likeliest


class Recall(NamedTuple):
    """What the memory made of one passage, whichever rationales are in force."""

    categories: list[Match]
    grounds: dict[str, list[Match]]  # by category, likeliest first; each score is given that category
    cues: list[Match]


NOTHING = Recall([], {}, [])
_decode = msgspec.msgpack.Decoder(Recall).decode


class TrainedSlots:
    def __init__(self, runtime: Runtime, floor: float = NEAR_MISS, gated: bool = True) -> None:
        self._runtime, self._model, self._floor = runtime, runtime.model, floor
        self._gate = runtime.model.settings.gate if gated else -np.inf
        self._worded = [runtime.model.slots.categories.index(name) for name in runtime.model.settings.worded]

    def recall(self, passages: Sequence[Passage], cache: Cache | None) -> list[Recall]:
        """A statement that is plainly a term by itself counts, where its whole sentence is not flagged."""
        recalls, threshold = self._recall(passages, cache), self._model.settings.threshold
        spans = [
            (row, span)
            for row, each in enumerate(passages)
            for span in statements(Passage(each.text).as_read)
        ]
        alone = self._recall([Passage(passages[row].text[slice(*span)]) for row, span in spans], cache)
        for (row, (start, _)), own in zip(spans, alone, strict=True):
            whole = recalls[row]
            flagged = {match.key for match in whole.categories if match.score >= threshold}
            if found := {m.key: m for m in own.categories if m.score >= PLAINLY and m.key not in flagged}:
                categories = [
                    *(m for m in whole.categories if m.key not in found),
                    *_moved(found.values(), start),
                ]
                grounds = whole.grounds | {name: _moved(own.grounds[name], start) for name in found}
                recalls[row] = Recall(categories, grounds, whole.cues)
        return recalls

    def _recall(self, passages: Sequence[Passage], cache: Cache | None) -> list[Recall]:
        windows = self._runtime.windows([passage.as_read for passage in passages])
        margins = self._model.words.margins([window for own in windows for window in own])
        ends = np.cumsum([len(own) for own in windows], dtype=int).tolist()
        # Headings and items do not reach the encoder, so they must not split the cache either.
        bare = [Passage(passage.text, passage.lead_in) for passage in passages]
        passes = (margins[:, -1] >= self._gate).tolist()
        chosen = {
            passage: (own, margins[end - len(own) : end, :-1])
            for passage, own, end in zip(bare, windows, ends, strict=True)
            if any(passes[end - len(own) : end])
        }

        def read(unseen: list[Passage]) -> list[bytes]:
            outputs = read_windows(self._runtime.engine, self._attend, [chosen[each][0] for each in unseen])
            recalls = (
                self._explain(each, *chosen[each], own) for each, own in zip(unseen, outputs, strict=True)
            )
            return list(map(msgspec.msgpack.encode, recalls))

        scope = f"recall {self._model.id} {self._runtime.engine.name} {self._floor}"
        answers = dict(zip(chosen, map(_decode, cached(cache, scope, list(chosen), read)), strict=True))
        return [answers.get(passage, NOTHING) for passage in bare]

    def _attend(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        keys = self._model.keys
        logits, attention = attend(tokens, keys["queries"], keys["values"], softmax_over_tokens)
        return logits + keys["bias"], attention

    def _explain(
        self,
        passage: Passage,
        windows: list[list[int]],
        margins: np.ndarray,
        outputs: list[tuple[np.ndarray, np.ndarray]],
    ) -> Recall:
        """A category or cue counts in the window where it matches best, and its grounds are read there."""
        slots, logits = self._model.slots, np.array([own for own, _ in outputs])
        logits[:, self._worded] += margins
        scores = sigmoid(logits)
        best, where = scores.max(0), scores.argmax(0).tolist()
        categories = np.flatnonzero(best[slots.of_categories] >= self._floor).tolist()
        cues = (np.flatnonzero(best[slots.of_cues] >= NEAR_MISS) + slots.of_cues.start).tolist()
        # A topic says what another cue is about, and nothing by itself.
        if all(slots.names[cue][0] == "@" for cue in cues):
            cues = []
        if not categories and not cues:
            return NOTHING
        words = [WordWeights(passage, offsets) for offsets in self._runtime.offsets(passage.as_read)]
        # After six layers even "or" and "the" carry a clause's meaning, but they tell a reader nothing.
        content = [(self._model.words.token_idf(window[1:-1]) - 1).clip(0.1, 3) ** 2 for window in windows]

        def match(key: int, leader: int) -> Match:
            window, name = where[leader], slots.names[key]
            attention = outputs[window][1]
            weights = (attention[:, key] + attention[:, leader]) * content[window]
            evidence = [] if name[0] == "@" else words[window].evidence(weights)
            return Match(name, round(float(scores[window, key]), 4), evidence)

        grounds = {}
        for category in categories:
            own = np.flatnonzero(slots.membership[category]) + slots.of_grounds.start
            given = scores[where[category], own]
            ranked = own[np.argsort(-given, kind="stable")][: max(1, (given >= LIKELY_GROUND).sum())]
            grounds[slots.names[category]] = [match(key, category) for key in ranked.tolist()]
        return Recall([match(key, key) for key in categories], grounds, [match(key, key) for key in cues])


def _moved(matches: Iterable[Match], by: int) -> list[Match]:
    return [
        match._replace(evidence=[(start + by, end + by) for start, end in match.evidence])
        for match in matches
    ]
