"""Chooses which clauses a person should judge next. Arrays in, picks out: a simulation runs it as it is."""

from dataclasses import dataclass

import numpy as np

from claudette.review.likeness import nearest, similarities

BATCH = 40
# What `select` is offered: the nearest on each side of every category's threshold, and some at random.
SHORTLIST, AT_RANDOM = 60, 100
THRESHOLD = 0.35  # about where a score becomes a flag
NEAR_DUPLICATE = 0.9
FAMILIAR = 0.3  # clauses less alike than this tell nothing about each other
RARITY = 0.5  # a category with four times the examples counts half
NEAR_MISS_SHARE = 1 / 3  # of a batch; more come only after the flags, or every category's would fill it


@dataclass(frozen=True)
class Pick:
    row: int
    category: int | None  # the one it was picked for; None if the model saw nothing in it
    rare: bool
    novel: bool


@dataclass(frozen=True)
class Selection:
    picks: list[Pick]
    twins: dict[int, int]  # row -> its near-duplicate, counting through `seen` and then the picks


def select(
    scores: np.ndarray,
    sketches: np.ndarray,
    seen: np.ndarray,
    confirmed: np.ndarray,
    count: int = BATCH,
    flagged: np.ndarray | None = None,
) -> Selection:
    """Picks one clause at a time, the one whose doubt, rarity and novelty are greatest together.

    scores:    (clauses, categories), 0 where the model saw nothing
    sketches:  of those clauses, and `seen` of the ones judged or queued before
    confirmed: (categories,) how many unfair clauses people have found in each
    flagged:   like `scores`, whether each is a flag; by default those over the threshold are
    """
    flagged = scores >= THRESHOLD if flagged is None else flagged
    doubt = np.where(flagged, (1 - scores) / (1 - THRESHOLD), scores / THRESHOLD).clip(max=1)
    likeness, original = nearest(sketches, seen)
    found = confirmed.astype(float)
    picked = np.zeros(len(scores), bool)
    picks: list[Pick] = []
    while len(picks) < count and (eligible := ~picked & (likeness < NEAR_DUPLICATE)).any():
        worth = doubt * ((found.min() + 1) / (found + 1)) ** RARITY
        if sum(not flagged[pick.row].any() for pick in picks) >= count * NEAR_MISS_SHARE:
            worth = np.where(flagged, 1 + worth, worth / 10)
        novelty = 1 - np.clip((likeness - FAMILIAR) / (1 - FAMILIAR), 0, 1) ** 2
        row = int(np.where(eligible, (worth.max(axis=1) + 1e-3) * novelty, -1).argmax())
        category = int(worth[row].argmax()) if scores[row].any() else None
        rare = category is not None and bool(confirmed[category] < confirmed.mean() / 2)
        if category is not None:
            found[category] += 1  # so that one category does not fill the batch
        picked[row] = True
        picks.append(Pick(row, category, rare, bool(likeness[row] < FAMILIAR)))
        alike = similarities(sketches[row], sketches)
        original[alike > likeness] = len(seen) + len(picks) - 1
        likeness = np.maximum(likeness, alike)
    passed_over = np.flatnonzero(~picked & (likeness >= NEAR_DUPLICATE))
    return Selection(picks, {int(row): int(original[row]) for row in passed_over})
