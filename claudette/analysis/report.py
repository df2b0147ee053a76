"""The report that the command, the site, the API and the library all give."""

from dataclasses import dataclass, field
from typing import Literal

import msgspec

from claudette.reading.document import Block, Span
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

    decision: Literal["confirmed", "rejected", "added"]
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

    @property
    def stands(self) -> bool:
        return self.verdict is None or self.verdict.decision != "rejected"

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

    @classmethod
    def failed(cls, source: str, code: str, message: str) -> "Report":
        return cls(source, "failed", Failure(code, message))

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
    def flagged(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.findings]
