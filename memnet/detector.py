"""Flags passages. A category's score is its best rationale's, and there is no other way to a flag."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from memnet.cache import Cache
from memnet.calibration import NEAR_MISS
from memnet.memory import Memory
from memnet.passage import Match, Passage
from memnet.runtime import Runtime
from memnet.taught_slots import TaughtSlots
from memnet.trained_slots import TrainedSlots

# A finding is clearly unfair if a level-3 rationale scores at least this share of its best.
LEVEL_SHARE = 0.5
SLICE = 4096  # passages at a time, which bounds the memory used


class Detection(NamedTuple):
    category: str
    level: int
    matches: list[Match]  # best first
    flagged: bool  # otherwise a near miss

    @property
    def score(self) -> float:
        return self.matches[0].score


class Detector:
    def __init__(
        self, runtime: Runtime, memory: Memory, high_recall: bool = False, gated: bool = True
    ) -> None:
        settings = runtime.model.settings
        self.runtime = runtime
        self._memory = memory
        self._threshold = settings.high_recall_threshold if high_recall else settings.threshold
        floor = min(NEAR_MISS, self._threshold)
        self._trained = TrainedSlots(runtime, memory.rationales, floor, gated and not high_recall)
        # The first stage knows only the trained slots, so taught ones see every passage.
        self._taught = TaughtSlots(runtime, memory.taught, NEAR_MISS) if memory.taught else None

    def detect(self, passages: Sequence[Passage], cache: Cache | None = None) -> list[list[Detection]]:
        detections: list[list[Detection]] = []
        for start in range(0, len(passages), SLICE):
            part = passages[start : start + SLICE]
            taught = self._taught.match(part, cache) if self._taught else [[] for _ in part]
            detections += map(self._by_category, self._trained.match(part, cache), taught)
        return detections

    def _by_category(self, trained: list[Match], taught: list[Match]) -> list[Detection]:
        if not trained and not taught:
            return []
        rationales = self._memory.rationales
        flagged = {
            rationales[m.rationale].category for m in (*trained, *taught) if m.score >= self._threshold
        }
        # A taught rationale joins a finding only if it would have raised one alone.
        taught = [
            m for m in taught if m.score >= self._threshold or rationales[m.rationale].category not in flagged
        ]
        groups: dict[str, dict[str, Match]] = defaultdict(dict)
        for match in sorted((*trained, *taught), key=lambda match: -match.score):
            groups[rationales[match.rationale].category].setdefault(match.rationale, match)
        detections = []
        for category, group in groups.items():
            matches = list(group.values())
            level = max(
                rationales[m.rationale].level for m in matches if m.score >= LEVEL_SHARE * matches[0].score
            )
            detections.append(Detection(category, level, matches, category in flagged))
        return detections
