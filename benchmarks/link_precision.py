"""Samples links for labelling, or scores the labels: `python benchmarks/link_precision.py FOLDER [--show]`.

FOLDER holds the contracts that link_labels.csv names. A link is known by a hash of its two texts.
"""

import csv
import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path

from claudette.analysis import Analyzer
from claudette.analysis.report import Report

PER_CONTRACT = 3


def links_in(report: Report) -> Iterator[tuple[str, str, str, str]]:
    for clause in report.flagged:
        for finding in clause.findings:
            for start, end in finding.qualified_by:
                link = finding.category, clause.text, report.text[start:end]
                yield hashlib.sha256("\n".join(link).encode()).hexdigest()[:10], *link


def main() -> None:
    folder = Path(sys.argv[1])
    if "--show" in sys.argv:
        for report in Analyzer().analyze_many(sorted(folder.glob("*.md"))):
            for link in sorted(set(links_in(report)))[:PER_CONTRACT]:  # hashes sort at random
                print(Path(report.source).name, *(" ".join(part.split()) for part in link), sep="\t")
        return
    with Path(__file__).with_name("link_labels.csv").open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines))
    reports = Analyzer().analyze_many(folder / name for name in sorted({row["contract"] for row in rows}))
    made = {link[0] for report in reports for link in links_in(report)}
    labels = [row["model_label"] == "right" for row in rows if row["link"] in made]
    print(f"| labelled links still made | {len(labels)} of {len(rows)} | right: {sum(labels)} |")


if __name__ == "__main__":
    main()
