"""All the categories, on other sectors, wordings and languages than the experts' corpora have."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from claudette.analysis import Analyzer
from claudette_lab.corpora import csv_rows, load_uokik
from claudette_lab.evaluation import metrics
from claudette_lab.evaluation.judged import as_contract, judge_contracts, truth_and_flags
from claudette_lab.evaluation.tables import table
from claudette_lab.labels import load_labelled
from rationales import CATEGORIES, LANGUAGES

# Words that pick out a ToS;DR case -> the category that should find its quotes.
TOSDR_KINDS = {
    "provided 'as is'": "warranty_exclusion",
    "right to a class action": "class_waiver",
    "no refund policy": "forfeiture",
    "activities on your account": "risk_shifting",
}


def standing_categories(analyzer: Analyzer, texts: Sequence[str], language: str) -> list[set[str]]:
    """What a user sees flagged in each text, which may have several sentences."""
    reports = [as_contract(text, language) for text in texts]
    return [
        {finding.category for clause in analyzer.reanalyze(report).clauses for finding in clause.findings}
        for report in reports
    ]


def plain_wording(analyzer: Analyzer, corpora: Path) -> str:
    rows = [line.split("\t") for line in (corpora / "plain" / "clauses.tsv").read_text("utf-8").splitlines()]
    found = standing_categories(analyzer, [text for _, text in rows], "en")
    unfair = [kind in own for (kind, _), own in zip(rows, found, strict=True) if kind in CATEGORIES]
    fair = [
        (kind[5:] in own, bool(own))
        for (kind, _), own in zip(rows, found, strict=True)
        if kind[:5] == "fair:"
    ]
    header = [
        "unfair clauses",
        "found in the right category",
        "fair look-alikes",
        "flagged in theirs",
        "in any",
    ]
    return table(
        header, [[f"{len(unfair):,}", float(np.mean(unfair)), len(fair), *np.mean(fair, 0).tolist()]]
    )


def whole_contracts(analyzer: Analyzer, corpora: Path) -> str:
    rows = []
    for language in LANGUAGES:
        if examples := load_labelled(corpora, "tests/contracts", [language]):
            truth, flags = truth_and_flags(judge_contracts(analyzer, corpora, examples), CATEGORIES)
            contracts = len({example.document for example in examples})
            rows.append([language, contracts, int(truth.sum()), *metrics.overall(truth, flags)])
    return table(["language", "contracts", "terms", "precision", "recall", "micro-F1"], rows)


def volunteers_quotes(analyzer: Analyzer, corpora: Path) -> str:
    points = [json.loads(line) for line in (corpora / "tosdr" / "points.jsonl").read_bytes().splitlines()]
    rows: list[list[object]] = []
    everything = []
    for words, category in TOSDR_KINDS.items():
        quotes = [point["quote"] for point in points if words in point["case"]]
        reports = (analyzer.reanalyze(as_contract(quote, "en")) for quote in quotes)
        hits = [any(f.category == category for c in r.clauses for f in c.weighed) for r in reports]
        rows.append([CATEGORIES[category].name, len(hits), float(np.mean(hits))])
        everything += hits
    return table(["kind", "quotes", "recall"], [*rows, ["all", len(everything), float(np.mean(everything))]])


def courts_and_lawyers(analyzer: Analyzer, corpora: Path) -> str:
    polish, german = (
        csv_rows(corpora / "pac" / "validation.csv"),
        csv_rows(corpora / "agb_de" / "clauses.csv"),
    )
    sets = {
        "Polish, prohibited by courts (held-out cases)": (
            "pl",
            [e.text for e in load_uokik(corpora)["test"]],
        ),
        "Polish, marked safe": (
            "pl",
            [row["text"] for row in polish if row["label"].startswith("BEZPIECZNE")],
        ),
        "German, potentially void": ("de", [row["text"] for row in german if float(row["void"])]),
        "German, valid": ("de", [row["text"] for row in german if not float(row["void"])]),
    }
    rows = [
        [
            name,
            f"{len(texts):,}",
            float(np.mean([*map(bool, standing_categories(analyzer, texts, language))])),
        ]
        for name, (language, texts) in sets.items()
    ]
    return table(["clauses", "number", "flagged"], rows)
