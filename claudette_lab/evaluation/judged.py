"""Labelled sentences beside what the analyzer made of them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from pathlib import Path

import numpy as np

from claudette.analysis import Analyzer, Clause, Finding, Report
from claudette.analysis.outline import Outline
from claudette.reading import Reading, Source, extract
from claudette.reading.clauses import split_clauses
from claudette.reading.identification import Languages
from claudette_lab.corpora import Example, in_split, load_multilingual
from claudette_lab.labels import letters_of, read_contract, sentence_key
from claudette_lab.splits import Split
from rationales import category_named


@dataclass
class Judged:
    example: Example
    findings: dict[str, Finding]  # set-aside ones too, since the labels mark a term however it is hedged
    near_misses: dict[str, Finding]

    @classmethod
    def of(cls, example: Example, clauses: Sequence[Clause]) -> "Judged":
        """Where the labels lack a narrower category, its findings count as the wider one's."""

        def strongest(findings: list[Finding]) -> dict[str, Finding]:
            def name(category: str) -> str:
                return (
                    category if category in example.covers else category_named(category).part_of or category
                )

            ranked = sorted(
                findings, key=lambda f: (name(f.category) == f.category and f.score >= 0.3, f.score)
            )
            return {name(finding.category): finding for finding in ranked}

        findings = strongest([finding for clause in clauses for finding in clause.weighed])
        return cls(example, findings, strongest([miss for clause in clauses for miss in clause.near_misses]))

    def score(self, category: str) -> float:
        finding = self.findings.get(category) or self.near_misses.get(category)
        return finding.score if finding else 0.0


def truth_and_flags(judged: Sequence[Judged], categories: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    truth = np.array([[row.example.labels.get(name, 0) >= 0.5 for name in categories] for row in judged])
    return truth, np.array([[name in row.findings for name in categories] for row in judged])


def spread_over_lists(report: Report) -> list[Clause]:
    """Labels are by sentence, so a finding that stands for a list's items is scored on them."""
    clauses = {(c.start, c.end): replace(c, findings=[], set_aside=[]) for c in report.clauses}
    for clause in report.clauses:
        for finding in clause.weighed:
            for span in finding.covers or [(clause.start, clause.end)]:
                clauses[span].findings.append(finding)
    return list(clauses.values())


def judge_sentences(analyzer: Analyzer, examples: Sequence[Example]) -> list[Judged]:
    """Each document as a report whose clauses are the corpus's sentences."""
    judged = []
    for document, members in groupby(examples, lambda example: example.document):
        own = list(members)
        starts = accumulate((len(example.text) + 1 for example in own), initial=0)
        clauses = [
            Clause(at, at + len(e.text), e.text, language=e.language)
            for at, e in zip(starts, own, strict=False)
        ]
        text = "\n".join(example.text for example in own)
        report = analyzer.reanalyze(Report(document, "analyzed", text=text, clauses=clauses))
        judged += [Judged.of(example, [clause]) for example, clause in zip(own, report.clauses, strict=True)]
    return judged


def judge_contracts(analyzer: Analyzer, corpora: Path, examples: Sequence[Example]) -> list[Judged]:
    """Whole contracts under our own labels. A lead-in counts with its list, on both sides."""
    judged = []
    for (language, document), members in groupby(examples, lambda e: (e.language, e.document)):
        by_key = {example.key: example for example in members}
        report = analyzer.reanalyze(read_contract(corpora, language, document))
        clauses, outline = spread_over_lists(report), Outline(report)
        for position in range(len(clauses)):
            members_of_list = [clauses[at] for at in outline.with_items(position)]
            known = [
                by_key[key] for clause in members_of_list if (key := sentence_key(clause.text)) in by_key
            ]
            if known and position not in outline.lead_in:
                labels = {name: truth for e in known for name, truth in e.labels.items() if truth >= 0.5}
                links = {ground: truth for e in known for ground, truth in e.links.items()}
                judged.append(Judged.of(replace(known[0], labels=labels, links=links), members_of_list))
    return judged


def running_text(corpora: Path, language: str, document: str) -> str:
    path = corpora / "multilingual" / "original_xml" / language / f"{document}.xml"
    return re.sub(r"</?[a-z]+\d?>", "", path.read_text("utf-8-sig"))


def judge_running_text(analyzer: Analyzer, corpora: Path, language: str, *splits: Split) -> list[Judged]:
    """Reads and splits the contracts as an upload would be, then scores on the experts' sentences."""
    judged = []
    for document, members in groupby(
        in_split(load_multilingual(corpora, language), *splits), lambda e: e.document
    ):
        report = analyzer.analyze_text(running_text(corpora, language, document))
        judged += align(list(members), spread_over_lists(report))
    return judged


def align(sentences: Sequence[Example], clauses: Sequence[Clause]) -> list[Judged]:
    """A sentence takes the findings of clauses that overlap it by half of the shorter.

    A sentence that is not found counts as unflagged, and a flagged clause in no sentence as a wrong flag.
    """
    letters = [letters_of(clause.text) for clause in clauses]
    text, starts = "".join(letters), list(accumulate(map(len, letters), initial=0))
    judged, claimed, cursor = [], set(), 0
    for sentence in sentences:
        wanted, own = letters_of(sentence.text), []
        start = text.find(wanted, cursor, cursor + len(wanted) + 5_000)
        if wanted and start >= 0:
            # A short line may be found too far on, so only a long one moves the cursor.
            cursor = start + len(wanted) if len(wanted) > 30 or start == cursor else cursor
            end = start + len(wanted)
            for number in range(
                bisect_right(starts, start) - 1, min(bisect_right(starts, end), len(clauses))
            ):
                overlap = min(end, starts[number + 1]) - max(start, starts[number])
                if 2 * overlap >= min(len(wanted), len(letters[number])):
                    own.append(number)
        claimed.update(own)
        judged.append(Judged.of(sentence, [clauses[number] for number in own]))
    strays = (clause for number, clause in enumerate(clauses) if clause.findings and number not in claimed)
    return judged + [Judged.of(Example(clause.text, sentences[0].document), [clause]) for clause in strays]


def as_contract(text: str, language: str) -> Report:
    """A passage split into clauses as an upload would be, in a language that is known."""
    extraction = extract(Source("passage.md", re.sub(r"\n+", "\n\n", text).encode("utf-8-sig")))
    paragraphs = extraction.paragraphs
    blocks, segments = split_clauses(
        paragraphs, Languages(language, {language}, [language] * len(paragraphs), set(), [])
    )
    report = Report.unjudged("", Reading(extraction.text, language, blocks, segments))
    return replace(report, language=None)  # so that nobody asks whether a passage is a whole contract
