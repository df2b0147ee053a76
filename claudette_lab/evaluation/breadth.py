"""All the categories, on other sectors, wordings and languages than the experts' corpora have."""

from pathlib import Path

import numpy as np

from claudette.analysis import Analyzer
from claudette_lab.corpora import csv_rows, json_lines, load_uokik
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


def standing_categories(analyzer: Analyzer, text: str, language: str) -> set[str]:
    """What a user sees flagged in a text, which may have several sentences."""
    report = analyzer.reanalyze(as_contract(text, language))
    return {finding.category for clause in report.flagged for finding in clause.findings}


def plain_wording(analyzer: Analyzer, corpora: Path) -> str:
    rows = [line.split("\t") for line in (corpora / "plain" / "clauses.tsv").read_text("utf-8").splitlines()]
    found = [(kind, standing_categories(analyzer, text, "en")) for kind, text in rows]
    unfair = [kind in own for kind, own in found if kind in CATEGORIES]
    fair = [(kind[5:] in own, bool(own)) for kind, own in found if kind.startswith("fair:")]
    header = ["unfair", "found in the right category", "fair look-alikes", "flagged in theirs", "in any"]
    return table(header, [[len(unfair), np.mean(unfair), len(fair), *np.mean(fair, 0)]])


def whole_contracts(analyzer: Analyzer, corpora: Path) -> str:
    rows = []
    for language in LANGUAGES:
        if examples := load_labelled(corpora, "tests/contracts", [language]):
            truth, flags = truth_and_flags(judge_contracts(analyzer, corpora, examples), CATEGORIES)
            contracts = len({example.document for example in examples})
            rows.append([language, contracts, int(truth.sum()), *metrics.overall(truth, flags)])
    return table(["language", "contracts", "terms", "precision", "recall", "micro-F1"], rows)


def volunteers_quotes(analyzer: Analyzer, corpora: Path) -> str:
    points = json_lines(corpora / "tosdr" / "points.jsonl")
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
    def row(name: str, language: str, texts: list[str]) -> list[object]:
        return [name, len(texts), np.mean([bool(standing_categories(analyzer, t, language)) for t in texts])]

    polish = csv_rows(corpora / "pac" / "validation.csv")
    german = csv_rows(corpora / "agb_de" / "clauses.csv")
    rows = [
        row("Polish, prohibited (held-out cases)", "pl", [e.text for e in load_uokik(corpora)["test"]]),
        row("Polish, marked safe", "pl", [e["text"] for e in polish if e["label"].startswith("BEZPIECZNE")]),
        row("German, potentially void", "de", [e["text"] for e in german if float(e["void"])]),
        row("German, valid", "de", [e["text"] for e in german if not float(e["void"])]),
    ]
    return table(["clauses", "number", "flagged"], rows)
