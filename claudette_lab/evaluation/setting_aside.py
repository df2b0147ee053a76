"""Whether fair and out-of-scope terms are let go, and unfair ones never.

A line of data/*/outcomes is `CODE:OUTCOME | passage`. For a real contract, the passage is a sentence's key.
"""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from claudette.analysis import Analyzer, Clause
from claudette_lab.evaluation.judged import as_contract, spread_over_lists
from claudette_lab.evaluation.tables import table
from claudette_lab.labels import DATA, read_contract, read_lines, sentence_key
from rationales.catalogue import BY_CODE

SOURCES = ("real", "written", "all")


class Fate(NamedTuple):
    source: str  # "real" or "written"
    expected: str  # unfair, evasive, safeguarded or out_of_scope
    got: str  # stands, set_aside or unflagged
    text: str


def outcomes(analyzer: Analyzer, corpora: Path, folder: str) -> Iterator[Fate]:
    for path in sorted((DATA / folder / "outcomes").glob("*/*.txt")):
        if path.parent.name == "written":
            for notation, text, _ in read_lines(path):
                report = analyzer.reanalyze(as_contract(text.replace(" ¶ ", "\n"), "en"))
                yield from _outcomes("written", notation, spread_over_lists(report), text)
        else:
            report = analyzer.reanalyze(read_contract(corpora, "en", path.stem))
            clauses = {sentence_key(clause.text): clause for clause in reversed(spread_over_lists(report))}
            for notation, key, _ in read_lines(path):
                if clause := clauses.get(key):
                    yield from _outcomes("real", notation, [clause], clause.text)


def _outcomes(source: str, notation: str, clauses: list[Clause], text: str) -> Iterator[Fate]:
    for code, _, expected in (label.partition(":") for label in notation.split()):
        own = [
            finding for clause in clauses for finding in clause.findings if finding.category == BY_CODE[code]
        ]
        got = "stands" if any(finding.stands for finding in own) else "set_aside" if own else "unflagged"
        yield Fate(source, expected, got, f"{code} {text}")


def setting_aside(analyzer: Analyzer, corpora: Path, folder: str = "tests") -> str:
    fates = list(outcomes(analyzer, corpora, folder))

    def row(name: str, expected: set[str], counted: set[str]) -> list[str]:
        asked = [fate for fate in fates if fate.expected in expected]
        columns = ([fate for fate in asked if source in (fate.source, "all")] for source in SOURCES)
        hits = ([fate.got in counted for fate in column] for column in columns)
        return [name, *(f"{fmean(own):.1%} of {len(own)}" if own else "" for own in hits)]

    rows = [
        row("Fair or out of scope: let go", {"safeguarded", "out_of_scope"}, {"set_aside", "unflagged"}),
        row("Unfair or evasive: wrongly set aside", {"unfair", "evasive"}, {"set_aside"}),
        row("Evasive: still flagged", {"evasive"}, {"stands"}),
    ]
    return table(["terms", *SOURCES], rows)
