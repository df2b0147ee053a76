"""A report as a document to read, with its summary. Written without a template, for long contracts' sake."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import escape

from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe

from claudette.analysis.exports.account import Account, Group, Options
from claudette.analysis.exports.characters import pieces, printable
from claudette.analysis.report import Clause, Finding, Report
from claudette.reading.document import Block
from rationales import CATEGORIES, category_named
from rationales.translations import translated_category, translated_level_name

DEEPEST_INDENT = 4


def standing_level(finding: Finding) -> int:
    return finding.final_level if finding.stands else 0


@dataclass(frozen=True)
class Mark:
    """Where a flagged clause lies in the document."""

    position: int
    level: int
    percent: str


@dataclass(frozen=True)
class SummaryRow:
    id: str
    name: str
    clearly: int
    potentially: int


class Paper:
    def __init__(self, report: Report, language: str) -> None:
        self._report = report
        self._language = language
        self._account = Account(report, Options(timezone.localdate()))
        self.clearly, self.potentially = self._account.levels[3], self._account.levels[2]
        self.rejected = self._account.levels[0]
        self.removed = sum(len(clause.removed) for clause in report.clauses)
        self.level_names = {str(level): translated_level_name(level, language) for level in (2, 3)}

    @cached_property
    def marks(self) -> list[Mark]:
        return [
            Mark(position, _level(clause), f"{100 * clause.start / len(self._report.text):.2f}")
            for position, clause in enumerate(self._report.clauses)
            if clause.findings
        ]

    @cached_property
    def rows(self) -> list[SummaryRow]:
        """The categories with findings, gravest first, and then those without."""
        groups = {group.category.id: group for group in self._account.groups}
        groups |= {key: Group(category, []) for key, category in CATEGORIES.items() if key not in groups}
        return [
            SummaryRow(key, self._name(key), group.count(3), group.count(2)) for key, group in groups.items()
        ]

    def html(self) -> SafeString:
        report = self._report
        waiting = deque(enumerate(report.clauses))
        blocks = report.blocks or [Block("paragraph", 0, len(report.text))]
        return mark_safe(
            "\n".join(self._block(block, "".join(self._inside(block, waiting))) for block in blocks)
        )

    def _block(self, block: Block, inside: str) -> str:
        if block.kind == "heading":
            tag = f"h{min(max(block.depth, 1) + 1, 6)}"
            return f"<{tag}>{inside}</{tag}>"
        return f'<p class="is-{block.kind} depth-{min(block.depth, DEEPEST_INDENT)}">{inside}</p>'

    def _inside(self, block: Block, waiting: deque[tuple[int, Clause]]) -> Iterator[str]:
        text, done = self._report.text, block.start
        while waiting and waiting[0][1].start < block.end:
            position, clause = waiting.popleft()
            yield escape(printable(text[done : clause.start]))
            yield self._clause(position, clause)
            done = clause.end
        yield escape(printable(text[done : block.end]))

    def _clause(self, position: int, clause: Clause) -> str:
        language = "" if clause.language == self._report.language else f' lang="{escape(clause.language)}"'
        if not (clause.findings or clause.removed):
            return f'<span class="clause" id="c{position}"{language}>{escape(printable(clause.text))}</span>'
        evidence = [
            span for finding in clause.findings for match in finding.rationales[:1] for span in match.evidence
        ]
        words = "".join(
            f"<b>{escape(piece)}</b>" if matched else escape(piece)
            for piece, matched in pieces(clause.text, clause.start, evidence)
        )
        tags = [self._tag(finding, standing_level(finding)) for finding in clause.findings]
        tags += [self._tag(finding, 0) for finding in clause.removed]
        return (
            f'<span class="clause flagged level-{_level(clause)}" id="c{position}"{language} '
            f'role="button" tabindex="0"><mark>{words}</mark>{"".join(tags)}</span>'
        )

    def _tag(self, finding: Finding, level: int) -> str:
        spoken = f'<span class="visually-hidden">{self.level_names[str(level)]}: </span>' if level else ""
        return (
            f' <span class="badge level-{level}" data-category="{escape(finding.category)}" '
            f'data-level="{level}">{spoken}{escape(self._name(finding.category))}</span>'
        )

    def _name(self, category: str) -> str:
        return translated_category(category_named(category), self._language).name


def _level(clause: Clause) -> int:
    return max(map(standing_level, clause.findings), default=0)
