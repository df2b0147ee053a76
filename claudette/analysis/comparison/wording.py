"""A clause's wording, without what layout adds: numbering, case, spacing and punctuation."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from claudette.analysis.report import Clause, Finding, Report
from claudette.reading.document import Span
from claudette.reading.markers import marker_at

# Signs count where they carry meaning, so 1.00 differs from 100, 1-3 from 13, and € from $.
_WORD = re.compile(r"\d+(?:[.,:/–-]\d+)*|(?:[^\W\d_][\u0300-\u036f]*)+|[$¢£¥\u20a0-\u20bf%&+<>≤≥]")
_INLINE_LETTER = re.compile(r"(?<![^\s:;,])\((?:[a-z]|[ivx]{2,4})\)(?= )", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_BARE_NUMBER = re.compile(r"\d{1,2} (?=\w)")
_MONTH_AND_YEAR = re.compile(r"[^\W\d]+ (?:19|20)\d\d\b")


@dataclass(frozen=True)
class ClauseWords:
    clause: Clause
    number: str  # of the section or item that it opens, if any
    words: list[str]
    spans: list[Span]

    @cached_property
    def key(self) -> str:
        """Without spaces, since lines break and hyphenate words in different places."""
        return "".join(self.words)


def wordings(report: Report) -> list[ClauseWords]:
    """Those of the report's clauses that have words."""
    markers = [marker_at(clause.text) or _bare_number(clause) for clause in report.clauses]
    numbers = {_number(marker) for marker in markers}
    found = []
    for clause, marker in zip(_with_covering_findings(report), markers, strict=True):
        numbered = marker is not None and _is_numbering(marker, numbers)
        found.append(_wording(clause, marker if numbered else None))
    return [wording for wording in found if wording.words]


def joined(parts: list[ClauseWords], text: str) -> ClauseWords:
    """Neighbouring clauses as one."""
    if len(parts) == 1:
        return parts[0]
    first, last = parts[0].clause, parts[-1].clause
    findings = [finding for part in parts for finding in part.clause.findings]
    body = text[first.start : last.end]
    clause = Clause(first.start, last.end, body, first.section, first.page, findings, first.language)
    clause.lead_in = first.lead_in
    clause.set_aside = [finding for part in parts for finding in part.clause.set_aside]
    words = [word for part in parts for word in part.words]
    return ClauseWords(clause, parts[0].number, words, [span for part in parts for span in part.spans])


def _with_covering_findings(report: Report) -> list[Clause]:
    """A list item also has the findings that stand for its whole list."""
    covering: dict[int, list[Finding]] = defaultdict(list)
    for clause in report.flagged:
        for finding in clause.findings:
            for start in {start for start, _ in finding.covers} - {clause.start}:
                covering[start].append(finding)
    return [
        replace(clause, findings=clause.findings + covering[clause.start])
        if clause.start in covering
        else clause
        for clause in report.clauses
    ]


def _wording(clause: Clause, marker: re.Match[str] | None) -> ClauseWords:
    start = marker.end() if marker else 0
    if marker and (second := marker_at(clause.text, start)) and not second["decimal"]:
        start = second.end()
    text = _INLINE_LETTER.sub(lambda letter: " " * len(letter[0]), clause.text)
    matches = list(_WORD.finditer(text, start))
    words = [unicodedata.normalize("NFKC", match[0]).casefold().replace("–", "-") for match in matches]
    spans = [(clause.start + match.start(), clause.start + match.end()) for match in matches]
    return ClauseWords(clause, _number(marker), words, spans)


def _bare_number(clause: Clause) -> re.Match[str] | None:
    return _BARE_NUMBER.match(clause.text) if clause.heading else None


def _number(marker: re.Match[str] | None) -> str:
    number = _NUMBER.search(marker[0]) if marker else None
    return number[0] if number else ""


def _is_numbering(marker: re.Match[str], numbers: set[str]) -> bool:
    """Tells "9.2 We may" from "9.99 EUR a month" by whether the document counts through it."""
    number = _number(marker)
    if number and _MONTH_AND_YEAR.match(marker.string, marker.end()):
        return False
    if marker[0].strip() != number:
        return True
    parent, dot, last = number.rpartition(".")
    neighbours = {f"{parent}{dot}{int(last) + step}" for step in (-1, 1)}
    return not numbers.isdisjoint(neighbours) or (last == "1" and parent != "" and parent in numbers)
