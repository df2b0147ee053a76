"""How well a rationale works that a user has just added."""

import random
from pathlib import Path

import numpy as np

from claudette.analysis import Analyzer, Finding, Report
from claudette_lab.corpora import json_lines
from claudette_lab.evaluation import metrics
from claudette_lab.evaluation.tables import table
from claudette_lab.labels import DATA, read_contract
from memnet.cache import MemoryCache
from rationales import Rationale

# Words that pick out seven ToS;DR cases. None is a built-in category, and none was tuned on.
KINDS = {
    "minimum_age": "over a certain age",
    "tracking_pixels": "tracking pixels, web beacons",
    "date_of_terms": "date of the last update",
    "no_waiver": "does not constitute a waiver",
    "severability": "Invalidity of any portion",
    "ownership": "maintain ownership of your data",
    "do_not_track": "ignores the Do Not Track",
}
NARROW = [
    Rationale(
        "death", "unilateral_termination", 3, "The provider can close the account of a user who has died."
    ),
    Rationale("pets", "limitation_of_liability", 3, "The provider accepts no liability for harm to a pet."),
]


def new_rationales(corpora: Path) -> str:
    points = json_lines(corpora / "tosdr" / "points.jsonl")
    truth = np.array([[words in point["case"] for words in KINDS.values()] for point in points])
    cache, rows = MemoryCache(), []
    for count, seeds in ((5, 3), (0, 1)):
        runs = [_trial(points, truth, count, seed, cache) for seed in range(seeds)]
        rows.append([count, *np.mean(runs, axis=0).tolist()])
    header = ["examples", "mean F1 among the seven kinds", f"mean F1 among all {len(points):,} quotes"]

    contracts = [
        read_contract(corpora, "en", path.stem) for path in sorted(DATA.glob("tests/contracts/text/en/*.txt"))
    ]
    before, after = (_findings(Analyzer(added, cache=cache), contracts) for added in ([], NARROW))
    changed = sum(before.get(place) != after.get(place) for place in before.keys() | after.keys())
    return (
        f"{table(header, rows)}\n\nTwo narrow rationales change or add {changed} findings, where the "
        f"English test contracts have {len(before)} in those two categories."
    )


def _findings(analyzer: Analyzer, contracts: list[Report]) -> dict[tuple[str, int, str], Finding]:
    return {
        (report.source, clause.start, finding.category): finding
        for report in map(analyzer.reanalyze, contracts)
        for clause in report.clauses
        for finding in clause.weighed
        if finding.category in {rationale.category for rationale in NARROW}
    }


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
    among_kinds = unseen & truth.any(1, keepdims=True)
    return [float(metrics.f1(truth & counted, flags & counted).mean()) for counted in (among_kinds, unseen)]
