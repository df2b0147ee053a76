"""Tests that the reasons shown are the reasons, and that what should not matter does not."""

import random
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from claudette.analysis import Analyzer, Clause, Finding, Report
from claudette_lab.corpora import in_split, load_multilingual
from claudette_lab.evaluation.judged import running_text
from claudette_lab.evaluation.tables import table
from claudette_lab.labels import letters_of
from claudette_lab.splits import Split
from rationales import CATEGORIES


class Case(NamedTuple):
    category: str
    text: str
    unfair: bool


def behavioural_cases() -> list[Case]:
    groups = tomllib.loads(files(__package__).joinpath("cases.toml").read_text("utf-8"))
    return [
        Case(category, text, kind == "unfair")
        for category, kinds in groups.items()
        for kind, texts in kinds.items()
        for text in texts
    ]


def failed_cases(analyzer: Analyzer) -> list[Case]:
    cases = behavioural_cases()
    clauses = analyzer.judge([case.text for case in cases])
    return [
        case
        for case, clause in zip(cases, clauses, strict=True)
        if case.unfair
        != any(case.category in (f.category, CATEGORIES[f.category].part_of) for f in clause.findings)
    ]


def _score(clause: Clause, category: str) -> float:
    return max((f.score for f in (*clause.weighed, *clause.near_misses) if f.category == category), default=0)


def gone_without_rationales(analyzer: Analyzer, texts: Sequence[str]) -> float:
    def is_gone(text: str, finding: Finding) -> bool:
        without = Analyzer(without=[match.id for match in finding.rationales], models=analyzer.models)
        return all(left.category != finding.category for left in without.judge([text])[0].weighed)

    return fmean(is_gone(clause.text, f) for clause in analyzer.judge(texts) for f in clause.findings)


def deletion_drops(analyzer: Analyzer, texts: Sequence[str]) -> tuple[float, float]:
    """The mean fall in a finding's score without its highlighted words, and without as many others."""
    chance = random.Random(0)
    trials: list[tuple[Finding, str, str]] = []
    for clause in analyzer.judge(texts):
        words = [word.span() for word in re.finditer(r"\w+(?:['’]\w+)*", clause.text)]
        for finding in clause.findings:
            evidence = finding.rationales[0].evidence
            marked = [word for word in words if any(start <= word[0] < end for start, end in evidence)]
            trials.append(
                (finding, _without(clause, marked), _without(clause, chance.sample(words, len(marked))))
            )

    def drop(shortened: list[str]) -> float:
        pairs = zip(trials, analyzer.judge(shortened), strict=True)
        return fmean(finding.score - _score(after, finding.category) for (finding, _, _), after in pairs)

    return drop([trial[1] for trial in trials]), drop([trial[2] for trial in trials])


def _without(clause: Clause, words: list[tuple[int, int]]) -> str:
    text = clause.text
    for start, end in sorted(words, reverse=True):
        text = text[:start] + text[end:]
    return text


def _flags(report: Report, restore: Callable[[str], str] = str) -> set[tuple[str, str, int]]:
    return {
        (letters_of(restore(clause.text.lower())), finding.category, finding.level)
        for clause in report.clauses
        for finding in clause.findings
    }


def _rewritings(text: str, company: str) -> Iterator[tuple[str, str, Callable[[str], str]]]:
    renamed = re.sub(rf"\b{company}\b", "Zorblatt", text, flags=re.IGNORECASE)
    yield "the company is renamed", renamed, lambda clause: clause.replace("zorblatt", company.lower())
    yield "the text is in capitals", text.upper(), str
    renumbered = re.sub(r"(?m)^\s*(\d+)(?=[.)])", lambda number: str(int(number[1]) + 7), text)
    yield "the sections are renumbered", renumbered, str


def explanations(analyzer: Analyzer, corpora: Path, splits: Sequence[Split]) -> str:
    companies = sorted({example.document for example in in_split(load_multilingual(corpora, "en"), *splits)})
    tallies: dict[str, list[int]] = {}
    flagged: list[str] = []
    for company in companies:
        text = running_text(corpora, "en", company)
        report = analyzer.analyze_text(text)
        flagged += [clause.text for clause in report.flagged]
        for name, rewritten, restore in _rewritings(text, company):
            before, after = _flags(report), _flags(analyzer.analyze_text(rewritten), restore)
            same, total = tallies.get(name, [0, 0])
            tallies[name] = [same + len(before & after), total + len(before)]

    highlighted, chance = deletion_drops(analyzer, flagged)
    failed, cases = failed_cases(analyzer), behavioural_cases()
    rows: list[list[object]] = [
        ["Flags that go with the rationales that they cite", gone_without_rationales(analyzer, flagged)],
        ["Fall in score without the highlighted words", highlighted],
        ["Fall in score without as many random words", chance],
        *([f"Findings kept when {name}", same / total] for name, (same, total) in tallies.items()),
        ["Model-written behavioural cases passed", f"{len(cases) - len(failed)} of {len(cases)}"],
    ]
    misses = "".join(
        f"\n- {'Missed' if case.unfair else 'Wrongly flagged'}: “{case.text}”" for case in failed
    )
    return table(["test", "result"], rows) + (f"\n\nThe cases that fail:\n{misses}" if failed else "")
