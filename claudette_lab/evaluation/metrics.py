"""Measures of flags, of calibration and of the memory's use."""

from collections.abc import Sequence

import numpy as np

from claudette_lab.corpora import LINKED_CATEGORIES
from memnet.slots import Slots

MEMORY_USED = 0.5  # a slot counts as used from this score
MEMORY_MEASURES = ("U", "C", "CP", "P@1", "P@3", "MRR")


def counts(truth: np.ndarray, flags: np.ndarray) -> np.ndarray:
    """(3, categories): right flags, all flags, unfair clauses."""
    return np.stack([(truth & flags).sum(0), flags.sum(0), truth.sum(0)])


def precision_recall_f1(tally: np.ndarray) -> np.ndarray:
    right, flagged, unfair = tally
    return np.stack([right, right, 2 * right]) / np.maximum(np.stack([flagged, unfair, flagged + unfair]), 1)


def f1(truth: np.ndarray, flags: np.ndarray) -> np.ndarray:
    return precision_recall_f1(counts(truth, flags))[2]


def overall(truth: np.ndarray, flags: np.ndarray) -> list[float]:
    """Precision, recall and F1 over all categories together."""
    return precision_recall_f1(counts(truth.ravel(), flags.ravel())).tolist()


def micro_f1(truth: np.ndarray, flags: np.ndarray) -> float:
    return float(f1(truth.ravel(), flags.ravel()))


def intervals(
    truth: np.ndarray, flags: np.ndarray, companies: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """95% bootstrap intervals over companies, of `precision_recall_f1` and of macro-F1."""
    owners = np.array(companies)
    tallies = np.stack([counts(truth[owners == name], flags[owners == name]) for name in np.unique(owners)])
    draws = np.random.default_rng(0).integers(len(tallies), size=(2000, len(tallies)))
    samples = np.stack([precision_recall_f1(tallies[draw].sum(0)) for draw in draws])
    return np.quantile(samples, [0.025, 0.975], axis=0), np.quantile(samples[:, 2].mean(1), [0.025, 0.975])


def calibration_error(truth: np.ndarray, scores: np.ndarray, floor: float = 0.1) -> float:
    """Expected calibration error among scores over `floor`, in bins of 0.1."""
    counted = scores > floor
    bins = (scores[counted] * 10).astype(int).clip(max=9)
    return float(np.abs(np.bincount(bins, scores[counted] - truth[counted])).sum() / max(1, counted.sum()))


def memory_statistics(scores: np.ndarray, links: np.ndarray, counted: np.ndarray, slots: Slots) -> np.ndarray:
    """(linked categories, MEMORY_MEASURES), over the (clauses, categories) that `counted` marks.

    U is the share of clauses that use a slot, C the share that use one the experts chose, and CP is C / U.
    """
    table = []
    for category in map(slots.categories.index, LINKED_CATEGORIES):
        cells = np.ix_(counted[:, category], slots.membership[category])
        own, chosen = scores[cells], links[cells] == 1
        rank = np.take_along_axis(chosen, np.argsort(-own, axis=1, kind="stable"), axis=1).argmax(1) + 1
        used, covered = (own >= MEMORY_USED).any(1), ((own >= MEMORY_USED) & chosen).any(1)
        totals = np.array(
            [used.sum(), covered.sum(), 0, (rank == 1).sum(), (rank <= 3).sum(), (1 / rank).sum()]
        )
        row = totals / max(1, len(own))
        row[2] = covered.sum() / max(1, used.sum())
        table.append(row)
    return np.array(table)


def commonest_rationale(training_links: np.ndarray, slots: Slots) -> np.ndarray:
    """The baseline's slot scores: ranked by how often the experts chose them, with only the first in use."""
    frequency = (training_links == 1).sum(0)
    return MEMORY_USED * frequency / (frequency * slots.membership).max(1).clip(min=1)[slots.category]
