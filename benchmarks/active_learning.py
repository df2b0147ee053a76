"""How many labels each way of choosing them needs, simulated on ToS-100 (run `claudette data fetch` first).

The pool is the training companies. The learner is a TF-IDF SVM for each category, refitted after each batch;
it stands in for the network, which takes minutes to refit. "Claudette" is the queue's own `select`.
Scores are on the dev companies, or with --final on dev and test. --plot FILE.svg draws the curves.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.special import entr, expit, logit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from claudette.home import corpora_folder
from claudette.review.likeness import sketch, stack
from claudette.review.selection import AT_RANDOM, BATCH, SHORTLIST, THRESHOLD, select
from memnet.calibration import NEAR_MISS
from claudette_lab.corpora import in_split, load_tos100
from rationales import CATEGORIES, builtin_rationales

SEEDS = (0, 1, 2)
SHARE = 0.9
SHIFT = 0.2  # added to margins; without it an SVM with few examples flags nothing, which hurts random most
SLOPE = 4  # from margins to log odds
PLOTTED = 1_600  # every curve goes this far, and on until it reaches the goal


class Task:
    def __init__(self, corpora: Path, final: bool) -> None:
        examples = load_tos100(corpora)
        pool, scored = in_split(examples, "train"), in_split(examples, "dev", "test" if final else "dev")
        self.size = len(pool)
        # Every learner starts from the rationales' wording, as the product's model does.
        texts = [each.text for each in (*pool, *builtin_rationales())]
        labels = [each.labels for each in pool] + [[each.category] for each in builtin_rationales()]
        words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit(texts[: self.size])
        self.features, self.truth = words.transform(texts), table(labels)
        self.scored = words.transform([each.text for each in scored])
        self.expected = table([each.labels for each in scored])
        self.sketches = stack([sketch(each.text) for each in pool])

    def fit(self, rows: list[int]) -> tuple[float, np.ndarray]:
        """The macro-F1 after learning from these rows, and the margins of the whole pool."""
        known = [*rows, *range(self.size, len(self.truth))]
        features = self.features[known]
        svms = [
            LinearSVC(C=0.5, class_weight="balanced", tol=1e-2, dual=True, random_state=0).fit(
                features, truth
            )
            for truth in self.truth[known].T
        ]
        weights = np.vstack([svm.coef_ for svm in svms]).T
        bias = np.hstack([svm.intercept_ for svm in svms]) + SHIFT
        flagged = self.scored @ weights + bias > 0
        f1 = 2 * (flagged & self.expected).sum(0) / (flagged.sum(0) + self.expected.sum(0))
        return float(f1.mean()), (self.features @ weights + bias)[: self.size]


def table(labels: list) -> np.ndarray:
    return np.array([[category in each for category in CATEGORIES] for each in labels])


class Run:
    """Each strategy takes the margins of the rows in `pool`, and returns the next ones to label."""

    def __init__(self, task: Task, seed: int) -> None:
        self.task, self.chance = task, np.random.default_rng(seed)
        self.pool = np.arange(task.size)
        self.labelled: list[int] = self.chance.permutation(task.size)[:BATCH].tolist()
        self.passed_over: list[int] = []

    def curve(self, strategy: Callable, goal: float) -> list[tuple[int, float]]:
        points: list[tuple[int, float]] = []
        while len(self.pool):
            f1, margins = self.task.fit(self.labelled)
            points.append((len(self.labelled), f1))
            if len(self.labelled) >= PLOTTED and max(f1 for _, f1 in points) >= goal:
                break
            self.pool = np.setdiff1d(self.pool, self.labelled + self.passed_over)
            self.labelled += self.pool[strategy(self, margins[self.pool])].tolist()
        return points

    def claudette(self, margins: np.ndarray) -> np.ndarray:
        """Sees what the product stores: no score below a near miss, and a shortlist of the pool."""
        scores = expit(SLOPE * margins + logit(THRESHOLD))
        scores[scores < NEAR_MISS] = 0
        offered = set(self.chance.permutation(len(scores))[:AT_RANDOM])
        for column in scores.T:
            for side in (column >= THRESHOLD, (column > 0) & (column < THRESHOLD)):
                rows = np.flatnonzero(side)
                offered |= set(rows[np.abs(column[rows] - THRESHOLD).argsort()[:SHORTLIST]])
        rows, task = self.chance.permutation(sorted(offered)), self.task
        seen, confirmed = task.sketches[self.labelled], task.truth[self.labelled].sum(0)
        chosen = select(scores[rows], task.sketches[self.pool[rows]], seen, confirmed)
        self.passed_over += self.pool[rows[list(chosen.twins)]].tolist()
        return rows[[pick.row for pick in chosen.picks]]

    def by_category(self, margins: np.ndarray) -> list[int]:
        return list(dict.fromkeys(np.abs(margins).argsort(0)[:BATCH].ravel()))[:BATCH]

    def entropy(self, margins: np.ndarray) -> np.ndarray:
        chances = expit(SLOPE * margins)
        return (-(entr(chances) + entr(1 - chances)).sum(1)).argsort()[:BATCH]

    def margin(self, margins: np.ndarray) -> np.ndarray:
        return np.abs(margins).min(1).argsort()[:BATCH]

    def at_random(self, margins: np.ndarray) -> np.ndarray:
        return self.chance.permutation(len(margins))[: max(BATCH, len(self.labelled) // 20)]


STRATEGIES = {
    "Claudette": (Run.claudette, "#2a4aa5"),
    "uncertainty, each category in turn": (Run.by_category, "#1c6640"),
    "plain uncertainty, summed entropy": (Run.entropy, "#cf9412"),
    "plain uncertainty, smallest margin": (Run.margin, "#d0453f"),
    "random order": (Run.at_random, "#596173"),
}


def plot(curves: dict[str, list], goal: float) -> str:
    """The mean over seeds, with the labels on a logarithmic axis."""

    def x(labels: float) -> float:
        return round(55 + 640 * np.log(labels / BATCH) / np.log(6400 / BATCH), 1)

    def y(f1: float) -> float:
        return round(340 - 320 * f1 / 0.7, 1)

    parts = ['<rect width="720" height="390" fill="#fff"/>']
    for f1 in np.arange(8) / 10:
        parts.append(f'<path d="M55 {y(f1)}H695" stroke="#e2dfd7"/><text x="28" y="{y(f1) + 4}">{f1}</text>')
    for labels in (50, 100, 200, 400, 800, 1600, 3200, 6400):
        parts.append(f'<text x="{x(labels)}" y="358" text-anchor="middle">{labels:,}</text>')
    parts.append('<text x="375" y="380" text-anchor="middle">labelled clauses</text>')
    parts.append('<text transform="translate(16 210) rotate(-90)">macro-F1</text>')
    parts.append(f'<path d="M55 {y(goal)}H695" stroke="#1b2233" stroke-dasharray="5 4"/>')
    parts.append(f'<text x="60" y="{y(goal) + 15}">{SHARE:.0%} of the score with all labels</text>')
    for number, (name, runs) in enumerate(curves.items()):
        means = [np.mean(points, axis=0) for points in zip(*runs, strict=False)]
        line = " ".join(f"{x(labels)},{y(f1)}" for labels, f1 in means if labels <= 6400)
        pen = f'fill="none" stroke="{STRATEGIES[name][1]}" stroke-width="{1.5 if number else 3}"'
        parts.append(f'<polyline points="{line}" {pen}/><path d="M445 {250 + 18 * number}h20" {pen}/>')
        parts.append(f'<text x="472" y="{254 + 18 * number}">{name}</text>')
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 390"'
    head += ' font-family="sans-serif" font-size="12">'
    return "\n".join([head, *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, default=corpora_folder())
    parser.add_argument("--final", action="store_true")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    task = Task(options.corpora, options.final)
    full = task.fit(list(range(task.size)))[0]
    print(f"| all labels | macro-F1 {full:.3f} | {task.size:,} |")
    curves = {}
    for name, (strategy, _) in STRATEGIES.items():
        curves[name] = [Run(task, seed).curve(strategy, SHARE * full) for seed in SEEDS]
        needed = [next(labels for labels, f1 in curve if f1 >= SHARE * full) for curve in curves[name]]
        print(f"| {name} | {' / '.join(f'{n:,}' for n in needed)} | {np.mean(needed):,.0f} |", flush=True)
    if options.plot:
        options.plot.write_text(plot(curves, SHARE * full), encoding="utf-8")


if __name__ == "__main__":
    main()
