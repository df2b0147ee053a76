"""Runs a recipe over a protocol's folds, keeps each fold's predictions, and sums them up."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from claudette_lab.corpora import LINKED_CATEGORIES, LINKED_CODES
from claudette_lab.evaluation import metrics
from claudette_lab.evaluation.protocols import Fold
from claudette_lab.evaluation.tables import table
from claudette_lab.training.linear import fit_calibration
from claudette_lab.training.recipe import Recipe
from claudette_lab.training.rule_loss import taught_by_rules
from claudette_lab.training.trainer import train
from memnet.slots import Slots, sigmoid
from memnet.tuning import Progress
from rationales import CATEGORIES, FIRST_RELEASE_CATEGORIES

THRESHOLD = 0.35  # on calibrated scores, F1 peaks at half the best F1, which here is about 0.7

Outcome = dict[str, np.ndarray]


def padded_memory(size: int) -> Slots:
    """The experts' categories and grounds, then numbered copies up to `size`, to time a large memory."""
    grounds = {
        name: [g.id for g in CATEGORIES[name].grounds if g.by_experts] for name in FIRST_RELEASE_CATEGORIES
    }
    originals = [(name, ground) for name, own in grounds.items() for ground in own]
    for number in range(len(originals), size):
        name, ground = originals[number % len(originals)]
        grounds[name].append(f"{ground}/{number}")
    return Slots(grounds)


def run_fold(recipe: Recipe, fold: Fold, slots: Slots, folder: Path, progress: Progress) -> Outcome:
    """A fold that was run before is read back from `folder`."""
    recipe = replace(recipe, seed=recipe.seed + fold.seed)
    saved = (
        folder / f"{hashlib.sha256(repr((recipe, slots.ids, fold)).encode()).hexdigest()[:16]}.safetensors"
    )
    if not saved.exists():
        taught = taught_by_rules(fold.unlabelled, slots.categories, recipe.seed) if recipe.rule_weight else []
        started = time.process_time()
        trained = train(recipe, [*fold.training, *taught], slots, progress)
        seconds = time.process_time() - started
        validation, test = trained.prepare(fold.validation), trained.prepare(fold.test)
        calibration = fit_calibration(trained.score(validation).categories, validation.labels)
        scores = trained.score(test)
        outcome = {
            "scores": sigmoid(calibration.logits(scores.categories)),
            "slots": scores.slots,
            "truth": test.labels >= 0.5,
            "links": test.links,
            "commonest": np.tile(metrics.commonest_rationale(trained.data.links, slots), (len(fold.test), 1)),
            "seconds": np.array([seconds]),
        }
        folder.mkdir(parents=True, exist_ok=True)
        save_file({name: np.ascontiguousarray(array) for name, array in outcome.items()}, saved)
    progress(1)
    return load_file(saved)


def summarise(protocol: str, outcomes: Sequence[Outcome], slots: Slots) -> str:
    summary = {"lexglue": summarise_lexglue, "few-labels": summarise_macro}.get(protocol, summarise_linked)
    seconds = np.mean([outcome["seconds"] for outcome in outcomes])
    return f"{summary(outcomes, slots)}\n\nTraining took {seconds:.0f} CPU seconds a run."


def summarise_linked(outcomes: Sequence[Outcome], slots: Slots) -> str:
    """F1 is the mean over folds, as published. Memory statistics pool the folds' unfair clauses."""
    columns = [slots.categories.index(category) for category in LINKED_CATEGORIES]
    by_fold = np.array([metrics.f1(o["truth"], o["scores"] >= THRESHOLD)[columns] for o in outcomes])
    pooled = {name: np.concatenate([outcome[name] for outcome in outcomes]) for name in outcomes[0]}
    rows = {
        "F1": by_fold.mean(0),
        "F1, folds pooled": metrics.f1(pooled["truth"], pooled["scores"] >= THRESHOLD)[columns],
    }
    if pooled["slots"].any():
        ours, commonest = (
            metrics.memory_statistics(pooled[name], pooled["links"], pooled["truth"], slots).T
            for name in ("slots", "commonest")
        )
        for measure, own, baseline in zip(metrics.MEMORY_MEASURES, ours, commonest, strict=True):
            rows |= {measure: own, f"{measure}, commonest rationale": baseline}
    body = [[name, *values.tolist(), float(values.mean())] for name, values in rows.items()]
    return table([f"{len(outcomes)} folds", *LINKED_CODES, "mean"], body)


def summarise_lexglue(outcomes: Sequence[Outcome], slots: Slots) -> str:
    columns = [number for number, category in enumerate(slots.categories) if category != "privacy_included"]
    runs = []
    for outcome in outcomes:
        eight = outcome["truth"][:, columns], outcome["scores"][:, columns] >= THRESHOLD
        truth, flags = (np.column_stack([labels, ~labels.any(1)]) for labels in eight)
        runs.append([float(metrics.f1(truth, flags).mean()), metrics.micro_f1(truth, flags)])
    return _by_seed(["macro-F1", "micro-F1"], runs)


def summarise_macro(outcomes: Sequence[Outcome], slots: Slots) -> str:
    runs = [[float(metrics.f1(o["truth"], o["scores"] >= THRESHOLD).mean())] for o in outcomes]
    return _by_seed(["macro-F1"], runs)


def _by_seed(measures: list[str], runs: list[list[float]]) -> str:
    rows = [[seed, *run] for seed, run in enumerate(runs)]
    return table(["seed", *measures], [*rows, ["mean", *np.mean(runs, axis=0).tolist()]])
