"""Turns what the keys recalled into flags.

A category's key says that a clause is of its kind, and gives the score. The flag then needs a rationale in
force: the grounds that are sure or, where none is, the category's general rationale.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from memnet.cache import Cache
from memnet.memory import Memory
from memnet.passage import Match, Passage
from memnet.runtime import Runtime
from memnet.slots import safeguard_key
from memnet.trained_slots import NEAR_MISS, Recall, TrainedSlots
from rationales import CATEGORIES, GROUNDS, builtin_safeguards

SURE = 0.35  # of a ground, given its category
CLEARLY_SURE = 0.7  # of a level-3 ground
MAX_RATIONALES = 6
SLICE = 2048  # passages at a time, which bounds the memory used
_EDITABLE = {safeguard_key(safeguard.id) for safeguard in builtin_safeguards()}


class Detection(NamedTuple):
    category: str
    level: int  # that of the first match
    matches: list[Match]  # best first
    flagged: bool  # otherwise a near miss


class Recognition(NamedTuple):
    detections: list[Detection]  # worst first
    cues: dict[str, Match]


class Detector:
    def __init__(
        self, runtime: Runtime, memory: Memory, high_recall: bool = False, gated: bool = True
    ) -> None:
        settings = runtime.model.settings
        self.runtime = runtime
        self._memory = memory
        self._threshold = settings.high_recall_threshold if high_recall else settings.threshold
        self._trained = TrainedSlots(runtime, min(NEAR_MISS, self._threshold), gated and not high_recall)
        self._untaught = memory.built_in - {rationale.id for rationale in memory.taught}
        self._taught = self._counterexamples = None
        if memory.taught or any(rationale.counterexamples for rationale in memory.in_force.values()):
            from memnet.taught_slots import Counterexamples, TaughtSlots  # scipy is slow to import

            # The first stage knows only the trained slots, so taught ones see every passage.
            self._taught = TaughtSlots(runtime, memory.taught) if memory.taught else None
            self._counterexamples = Counterexamples(runtime, memory.in_force.values())

    def detect(self, passages: Sequence[Passage], cache: Cache | None = None) -> list[Recognition]:
        answers: list[Recognition] = []
        for start in range(0, len(passages), SLICE):
            part = passages[start : start + SLICE]
            recalls = self._trained.recall(part, cache)
            taught = self._taught.match(part, cache) if self._taught else [[] for _ in part]
            matches = [[*self._reasons(recall), *own] for recall, own in zip(recalls, taught, strict=True)]
            if self._counterexamples:
                matches = self._counterexamples.without_refuted(part, matches, cache)
            answers += map(self._answer, recalls, matches)
        return answers

    def _reasons(self, recall: Recall) -> list[Match]:
        """The built-in rationales and safeguards in force that match, each with a score of its own."""
        in_force = self._memory.built_in
        cues = {cue.key: cue for cue in recall.cues}
        found = [cue._replace(key=cue.key[1:]) for cue in recall.cues if cue.key[0] == "+"]
        for kind in recall.categories:
            if kind.key not in CATEGORIES:
                continue
            likely = [ground for ground in recall.grounds[kind.key] if ground.key in GROUNDS]
            sure = [ground for ground in likely if _is_sure(ground, cues)]
            found += [
                ground._replace(score=round(kind.score * ground.score / sure[0].score, 4)) for ground in sure
            ]
            # It stands in for the likeliest ground, and so goes when that one is taken out.
            if not sure and all(ground.key in in_force for ground in likely[:1]):
                found.append(kind._replace(key=CATEGORIES[kind.key].grounds[0].id))
        return [match for match in found if match.key in in_force]

    def _answer(self, recall: Recall, matches: list[Match]) -> Recognition:
        memory = self._memory
        cues = {cue.key: cue for cue in recall.cues if cue.key not in _EDITABLE}
        groups: dict[str, dict[str, Match]] = {}
        for match in sorted(matches, key=lambda match: -match.score):
            if match.key in memory.safeguards:
                cues.setdefault(safeguard_key(match.key), match)
            else:
                groups.setdefault(memory.rationales[match.key].category, {}).setdefault(match.key, match)
        detections = [self._detection(category, list(group.values())) for category, group in groups.items()]
        return Recognition(sorted(detections, key=lambda each: (-each.level, -each.matches[0].score)), cues)

    def _detection(self, category: str, matches: list[Match]) -> Detection:
        memory, score = self._memory, matches[0].score
        flagged = score >= self._threshold
        if flagged:
            # A taught rationale joins a finding only if it would have raised one alone.
            matches = [
                match for match in matches if match.score >= self._threshold or match.key in self._untaught
            ]
        # A clearly unfair ground is shown first, so that the level and the reason agree.
        matches = sorted(matches, key=lambda match: -memory.rationales[match.key].level)[:MAX_RATIONALES]
        scores = accumulate([score, *(match.score for match in matches[1:])], min)
        matches = [match._replace(score=own) for match, own in zip(matches, scores, strict=True)]
        return Detection(category, memory.rationales[matches[0].key].level, matches, flagged)


def _is_sure(match: Match, cues: dict[str, Match]) -> bool:
    """A ground such as "without notice" yields to a safeguard that says the opposite more surely."""
    ground = GROUNDS[match.key]
    opposite = cues.get(safeguard_key(ground.denies))
    return match.score >= max(CLEARLY_SURE if ground.level == 3 else SURE, opposite.score if opposite else 0)
