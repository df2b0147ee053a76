"""How often the shipped models agree with the legal experts, on companies they were not trained on."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from claudette.analysis import Analyzer
from claudette_lab.corpora import LINKED_CATEGORIES, MULTILINGUAL_LANGUAGES, in_split, load_tos100
from claudette_lab.evaluation import metrics
from claudette_lab.evaluation.judged import Judged, judge_running_text, judge_sentences, truth_and_flags
from claudette_lab.evaluation.tables import figure, table
from claudette_lab.sources import both_labels
from claudette_lab.splits import Split, split_of
from rationales import CATEGORIES
from rationales import FIRST_RELEASE_CATEGORIES as EXPERTS


def first_rationale_precision(judged: Sequence[Judged]) -> float:
    """P@1 on correct flags, as the mean over the five categories that have links."""
    hits = defaultdict(list)
    for row in judged:
        for category in row.findings.keys() & row.example.labels.keys() & {*LINKED_CATEGORIES}:
            hits[category].append(row.findings[category].rationales[0].id in row.example.links)
    return fmean(map(fmean, hits.values()))


def level_f1(judged: Sequence[Judged]) -> float:
    """F1 for level 3, among correct flags."""
    pairs = np.array(
        [
            (row.example.levels[category] == 3, finding.level == 3)
            for row in judged
            for category, finding in row.findings.items()
            if category in row.example.labels
        ]
    )
    return metrics.micro_f1(pairs[:, 0], pairs[:, 1])


def _summary(name: str, judged: Sequence[Judged]) -> list[object]:
    truth, flags = truth_and_flags(judged, EXPERTS)
    scores = np.array([[row.score(category) for category in EXPERTS] for row in judged])
    precision, recall, micro = metrics.overall(truth, flags)
    low, high = metrics.intervals(truth, flags, [row.example.document for row in judged])[1].tolist()
    macro = f"{figure(float(metrics.f1(truth, flags).mean()))} ({figure(low)} to {figure(high)})"
    return [
        name,
        macro,
        micro,
        precision,
        recall,
        first_rationale_precision(judged),
        metrics.calibration_error(truth, scores),
    ]


def _by_category(judged: Sequence[Judged]) -> str:
    truth, flags = truth_and_flags(judged, EXPERTS)
    values = metrics.precision_recall_f1(metrics.counts(truth, flags))
    low, high = metrics.intervals(truth, flags, [row.example.document for row in judged])[0]
    rows = [
        [category.name, int(truth[:, n].sum())]
        + [f"{values[m, n]:.2f} ({low[m, n]:.2f} to {high[m, n]:.2f})".replace("0.", ".") for m in range(3)]
        for n, category in enumerate(CATEGORIES[name] for name in EXPERTS)
    ]
    return table(["category", "unfair clauses", "precision", "recall", "F1"], rows)


def sentences(analyzer: Analyzer, corpora: Path, splits: Sequence[Split]) -> str:
    examples = in_split(load_tos100(corpora), *splits)
    judged, together = judge_sentences(analyzer, examples), " and ".join(splits)
    eager = judge_sentences(Analyzer(high_recall=True, models=analyzer.models), examples)
    rows = [_summary(together, judged)]
    if len(splits) > 1:
        rows.append(
            _summary("test alone", [row for row in judged if split_of(row.example.document) == "test"])
        )
    rows.append(_summary(f"{together}, `--high-recall`", eager))
    truth, flags = truth_and_flags(judged, EXPERTS)
    header = ["companies", "macro-F1", "micro-F1", "precision", "recall", "P@1", "calibration error"]
    return (
        f"**Claudette misses {1 - flags[truth].mean():.0%} of what the experts marked unfair** "
        f"({1 - flags[truth.any(1)].any(1).mean():.0%} of unfair sentences get no flag at all), "
        f"and the experts did not mark {1 - truth[flags].mean():.0%} of its flags.\n\n"
        f"{table(header, rows)}\n\n{_by_category(judged)}"
    )


def languages(analyzer: Analyzer, corpora: Path, splits: Sequence[Split]) -> str:
    rows = []
    for language in MULTILINGUAL_LANGUAGES:
        judged = judge_running_text(analyzer, corpora, language, *splits)
        rows.append([language, *metrics.overall(*truth_and_flags(judged, EXPERTS)), level_f1(judged)])
    return table(["language", "precision", "recall", "micro-F1", "level-3 F1"], rows)


def agreement(corpora: Path) -> str:
    """Our labels, made blind, against the experts' on the dev companies."""
    pairs = [
        (own, theirs)
        for own, theirs in both_labels(corpora, {"en"})[0]
        if own and split_of(own.document) == "dev"
    ]
    truth = np.array([[name in theirs.labels for name in EXPERTS] for _, theirs in pairs])
    given = [
        {CATEGORIES[name].part_of or name for name, truth in own.labels.items() if truth >= 0.5}
        for own, _ in pairs
    ]
    flags = np.array([[name in own for name in EXPERTS] for own in given])
    header = ["sentences", "precision", "recall", "micro-F1"]
    return table(header, [[len(pairs), *metrics.overall(truth, flags)]])
