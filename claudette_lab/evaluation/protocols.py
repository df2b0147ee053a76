"""Each protocol's folds. A fold trains, calibrates and tests on documents of its own corpus alone."""

import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np

from claudette_lab.corpora import Example, in_split, load_tos30, load_tos100, load_unfair_tos, tos100_folds


@dataclass
class Fold:
    training: list[Example]
    validation: list[Example]  # for calibration
    test: list[Example]
    seed: int = 0
    unlabelled: Sequence[Example] = ()


def _fold(examples: list[Example], validation: Collection[str], test: Collection[str]) -> Fold:
    return Fold(
        [e for e in examples if e.document not in validation and e.document not in test],
        [e for e in examples if e.document in validation],
        [e for e in examples if e.document in test],
    )


def tos30(corpora: Path) -> list[Fold]:
    examples = load_tos30(corpora)
    folds = tomllib.loads(files(__package__).joinpath("tos30_folds.toml").read_text("utf-8"))["fold"]
    return [_fold(examples, fold["validation"], fold["test"]) for fold in folds]


def tos100(corpora: Path) -> list[Fold]:
    """The published folds name no validation set, so each holds out the fold before it."""
    examples, tested = load_tos100(corpora), tos100_folds(corpora)
    return [_fold(examples, tested[number - 1], test) for number, test in enumerate(tested)]


def lexglue(corpora: Path) -> list[Fold]:
    splits = load_unfair_tos(corpora)
    return [Fold(splits["train"], splits["val"], splits["test"], seed) for seed in range(3)]


def few_labels(corpora: Path, percent: int) -> list[Fold]:
    """A random share of the train companies' sentences keeps its labels. Three draws."""
    examples = load_tos100(corpora)
    pool, folds = in_split(examples, "train"), []
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(pool))
        kept, rest = (
            [pool[row] for row in sorted(part)] for part in np.split(order, [len(pool) * percent // 100])
        )
        unlabelled = [Example(example.text, example.document, corpus=example.corpus) for example in rest]
        folds.append(Fold(kept, in_split(examples, "dev"), in_split(examples, "test"), seed, unlabelled))
    return folds
