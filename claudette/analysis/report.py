"""The report that the command, the site, the API and the library all give."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from claudette.reading.document import Block, Reading, Span
from claudette.reading.markers import without_markers
from rationales import FIRST_RELEASE_CATEGORIES


@dataclass(slots=True)
class RationaleMatch:
    id: str
    text: str
    score: float
    evidence: list[Span]
    legal_basis: list[str] = field(default_factory=list)  # a pack's own, beyond its ground's


@dataclass(slots=True)
class Verdict:
    """What a person decided about a finding."""

    decision: Literal["confirmed", "rejected", "added", "set_aside"]
    reviewer: str
    date: str
    level: int | None = None
    rationales: list[str] = field(default_factory=list)  # those the reviewer chose, as "ID: text"


@dataclass(slots=True)
class GivenSafeguard:
    id: str
    text: str
    span: Span  # the contract's words that give it


@dataclass(slots=True)
class MissingSafeguard:
    id: str
    text: str


@dataclass(slots=True)
class SetAside:
    reason: Literal["safeguarded", "out_of_scope"]
    spans: list[Span]  # the words that did it


@dataclass(slots=True)
class Finding:
    category: str
    level: int  # 2 potentially unfair, 3 clearly unfair
    score: float
    rationales: list[RationaleMatch]  # never empty, best first
    rules: list[str] = field(default_factory=list)
    qualified_by: list[Span] = field(default_factory=list)  # exceptions and savings clauses elsewhere
    level_before_rules: int | None = None  # set when a rule changed the level; 1 when it added the finding
    verdict: Verdict | None = None
    safeguards: list[GivenSafeguard] = field(default_factory=list)
    missing: list[MissingSafeguard] = field(default_factory=list)
    set_aside_because: SetAside | None = None
    covers: list[Span] = field(default_factory=list)  # list items that this one finding also stands for
    disputed: bool = False  # reviewers disagree about it

    @property
    def is_set_aside(self) -> bool:
        """A person who confirms the finding overrules the reason for setting it aside."""
        decision = self.verdict and self.verdict.decision
        return decision == "set_aside" or (self.set_aside_because is not None and decision != "confirmed")

    @property
    def set_aside_by_model(self) -> bool:
        """Whatever a person made of it since."""
        by_person = self.verdict and self.verdict.decision == "set_aside"
        return bool(self.set_aside_because and (self.set_aside_because.spans or not by_person))

    @property
    def stands(self) -> bool:
        return not self.is_set_aside and not (self.verdict and self.verdict.decision == "rejected")

    @property
    def standing_level(self) -> int:
        """What it counts as, after rules and verdicts: 0 if it does not count."""
        return self.final_level if self.stands else 0

    @property
    def final_level(self) -> int:
        return (self.verdict and self.verdict.level) or self.level


@dataclass(slots=True)
class Clause:
    start: int
    end: int
    text: str
    section: str | None = None
    page: int | None = None
    findings: list[Finding] = field(default_factory=list)
    language: str = "en"
    heading: bool = False
    lead_in: Span | None = None  # the words that a list item continues, and is judged with
    near_misses: list[Finding] = field(default_factory=list)  # matched, but too weakly to flag
    removed: list[Finding] = field(default_factory=list)  # flagged by the network, removed by a rule
    set_aside: list[Finding] = field(default_factory=list)  # safeguarded or out of scope, and not counted
    cues: dict[str, Span] = field(default_factory=dict)  # the words that state safeguards and scope

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def words_start(self) -> int:
        """After its number, if it has one."""
        return self.end - len(without_markers(self.text) or self.text)

    @property
    def unflagged_near_misses(self) -> list[Finding]:
        """Without those that a rule or a person has since made findings."""
        flagged = {finding.category for finding in self.weighed}
        return [finding for finding in self.near_misses if finding.category not in flagged]

    @property
    def weighed(self) -> list[Finding]:
        """Its findings, and those that were set aside."""
        return [*self.findings, *self.set_aside]

    def take(self, judged: Finding) -> None:
        """Puts a finding where its verdict says, in place of the clause's own of that category."""
        home = self.set_aside if judged.is_set_aside else self.findings
        place = next((n for n, each in enumerate(home) if each.category == judged.category), len(home))
        for findings in (self.findings, self.set_aside, self.near_misses):
            findings[:] = [each for each in findings if each.category != judged.category]
        home.insert(place, judged)


@dataclass(slots=True)
class Failure:
    code: str
    message: str


@dataclass(slots=True)
class Report:
    source: str
    status: Literal["analyzed", "partial", "failed"]
    error: Failure | None = None
    notices: list[str] = field(default_factory=list)
    language: str | None = None
    model: str | None = None
    memory: str | None = None
    text: str = ""
    clauses: list[Clause] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)  # the categories that were in force
    engine: str | None = None
    remarks: list[str] = field(default_factory=list)  # on how the text was read; they leave it complete

    @classmethod
    def failed(cls, source: str, code: str, message: str) -> "Report":
        return cls(source, "failed", Failure(code, message))

    @classmethod
    def unjudged(cls, source: str, reading: Reading) -> "Report":
        text = reading.text
        clauses = [
            Clause(
                s.start, s.end, text[s.start : s.end], s.section, s.page, [], s.language, s.heading, s.lead_in
            )
            for s in reading.segments
        ]
        status: Literal["analyzed", "partial"] = "partial" if reading.notices else "analyzed"
        return cls(
            source,
            status,
            None,
            reading.notices,
            reading.language,
            text=text,
            clauses=clauses,
            blocks=reading.blocks,
            remarks=reading.remarks,
        )

    @classmethod
    def from_json(cls, data: bytes | str) -> "Report":
        report = msgspec.json.decode(data, type=cls)
        if report.model and not report.engine:  # format 1, which did not say what it checked
            found = (finding.category for clause in report.clauses for finding in clause.findings)
            report.checked = report.checked or sorted({*FIRST_RELEASE_CATEGORIES, *found})
        return report

    def to_json(self) -> bytes:
        return msgspec.json.encode(self)

    @property
    def causes(self) -> list[str]:
        """Why the text was not read, or not in full."""
        return [self.error.message] if self.error else self.notices

    @property
    def flagged(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.findings]

    def position_at(self, offset: int) -> int:
        """That of the clause which holds this offset, or else of the next one."""
        return bisect_right(self.clauses, offset, key=lambda clause: clause.end)

    def clauses_in(self, span: Span) -> list[Clause]:
        last = bisect_left(self.clauses, span[1], key=lambda clause: clause.start)
        return self.clauses[self.position_at(span[0]) : last]
