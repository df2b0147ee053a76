"""How well a rationale works that a user has just added."""

import json
import random
from pathlib import Path

import numpy as np

from claudette.analysis import Analyzer
from claudette_lab.corpora import in_split, load_tos100
from claudette_lab.evaluation import metrics
from claudette_lab.evaluation.judged import judge_sentences
from claudette_lab.evaluation.tables import table
from memnet.cache import MemoryCache
from rationales import Rationale

# Words that pick out ten ToS;DR cases. The constants in taught_slots.py were chosen on twenty others.
KINDS = {
    "minimum_age": "over a certain age",
    "as_is": "provided 'as is'",
    "tracking_pixels": "tracking pixels, web beacons",
    "account_security": "security of your account",
    "date_of_terms": "date of the last update",
    "no_waiver": "does not constitute a waiver",
    "severability": "Invalidity of any portion",
    "ownership": "maintain ownership of your data",
    "do_not_track": "ignores the Do Not Track",
    "class_action": "right to a class action",
}
NARROW = Rationale(
    "narrow-1", "unilateral_termination", 3, "The provider can close the account of a user who has died."
)


def new_rationales(corpora: Path) -> str:
    points = [json.loads(line) for line in (corpora / "tosdr" / "points.jsonl").read_bytes().splitlines()]
    truth = np.array([[words in point["case"] for words in KINDS.values()] for point in points])
    cache, rows = MemoryCache(), []
    for count, seeds in ((5, 3), (0, 1)):
        runs = [_trial(points, truth, count, seed, cache) for seed in range(seeds)]
        rows.append([count, *np.mean(runs, axis=0).tolist()])
    header = ["examples", "mean F1 among the ten kinds", f"mean F1 among all {len(points):,} quotes"]

    examples = in_split(load_tos100(corpora), "dev")
    before, after = (judge_sentences(Analyzer(added), examples) for added in ([], [NARROW]))
    pairs = [
        (old.findings[NARROW.category], new.findings.get(NARROW.category))
        for old, new in zip(before, after, strict=True)
        if NARROW.category in old.findings
    ]
    changed = sum(old != new for old, new in pairs)
    return (
        f"{table(header, rows)}\n\nAdding “{NARROW.text}” changes {changed} of the dev companies' "
        f"{len(pairs)} termination findings in any way."
    )


def _trial(
    points: list[dict[str, str]], truth: np.ndarray, count: int, seed: int, cache: MemoryCache
) -> list[float]:
    """A kind is never tested on a service that gave one of its examples."""
    chance, added = random.Random(seed), []
    unseen = np.ones_like(truth)
    for column, kind in enumerate(KINDS):
        members = [points[row] for row in np.flatnonzero(truth[:, column])]
        examples = chance.sample(members, count)
        added.append(Rationale(kind, kind, 2, members[0]["case"], tuple(e["quote"][:5000] for e in examples)))
        unseen[:, column] = [all(point["service"] != e["service"] for e in examples) for point in points]
    clauses = Analyzer(added, cache=cache).judge([point["quote"] for point in points])
    flags = np.array(
        [[any(f.category == kind for f in clause.findings) for kind in KINDS] for clause in clauses]
    )
    among_ten = unseen & truth.any(1, keepdims=True)
    return [float(metrics.f1(truth & counted, flags & counted).mean()) for counted in (among_ten, unseen)]
