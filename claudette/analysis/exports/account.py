"""What every format says about a report, worded once."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from claudette.analysis.exports.characters import counted, pieces, printable
from claudette.analysis.report import Clause, Finding, Report
from rationales import LEVEL_NAMES, Category, category_named

# By level; 0 is a finding that a reviewer rejected.
INK = {3: "#9f1d20", 2: "#855000", 0: "#5b6370"}
TINT = {3: "#fbdcda", 2: "#fdefc3", 0: "#eceef1"}


class ExportError(Exception):
    """The reports cannot be written in this format. The message says what to do."""


@dataclass(frozen=True, slots=True)
class Options:
    day: date
    review_status: str | None = None
    original: bytes | None = None
    colour: bool = False
    width: int = 100


@dataclass(slots=True)
class Entry:
    """One finding. Its number is the same in every format."""

    report: Report
    clause: Clause
    finding: Finding
    number: int = 0

    @property
    def category(self) -> Category:
        return category_named(self.finding.category)

    @property
    def level(self) -> int:
        return self.finding.final_level if self.finding.stands else 0

    @property
    def level_name(self) -> str:
        return LEVEL_NAMES[self.level].capitalize() if self.level else "Rejected on review"

    @property
    def title(self) -> str:
        return f"{self.level_name}: {printable(self.category.name)}"

    @property
    def scored(self) -> bool:
        """A finding that a person added has no scores of the model's."""
        return not (self.finding.verdict and self.finding.verdict.decision == "added")

    @property
    def place(self) -> str:
        return place_of(self.clause)

    @property
    def origin(self) -> str:
        return f"score {self.finding.score:.0%}" if self.scored else "added on review"

    @property
    def lead_in(self) -> str:
        return self._words(*self.clause.lead_in) if self.clause.lead_in else ""

    @property
    def quote(self) -> list[tuple[str, bool]]:
        """The clause, with the words that matched the best rationale marked."""
        return list(pieces(self.clause.text, self.clause.start, self._evidence))

    @property
    def matching_words(self) -> str:
        return " … ".join(self._words(*span) for span in sorted(self._evidence))

    @property
    def reasons(self) -> list[tuple[str, str]]:
        """The rationales, best first, each with its label."""
        reasons = []
        for rank, match in enumerate(self.finding.rationales):
            source = f"{match.id}, {match.score:.0%}" if self.scored else match.id
            reasons.append(("Also" if rank else "Why", printable(f"{match.text} ({source})")))
        return reasons

    @property
    def legal_basis(self) -> str:
        return printable("; ".join([*(law.label for law in self.category.legal_basis), *self._own_basis]))

    @property
    def qualifications(self) -> list[str]:
        return [self._words(*span) for span in self.finding.qualified_by]

    @property
    def review(self) -> str:
        if not (verdict := self.finding.verdict):
            return ""
        words = f"{verdict.decision.capitalize()} by {verdict.reviewer} on {verdict.date[:10]}"
        if verdict.decision != "added" and self.level != self.finding.level:
            words += f"; Claudette had said {LEVEL_NAMES[self.finding.level].lower()}"
        return printable(words)

    @property
    def notes(self) -> list[tuple[str, str]]:
        """Whatever else bears on the finding, each with its label."""
        notes = [("Qualified by", f"“{words}”") for words in self.qualifications]
        notes += [("Rule", printable(rule)) for rule in self.finding.rules]
        notes += [("Basis", printable(basis)) for basis in self._own_basis]
        return [*notes, ("Review", self.review)] if self.review else notes

    @property
    def comment(self) -> list[str]:
        """The whole finding as lines for a note in the margin."""
        labelled = [
            *self.reasons,
            ("Matching words", self.matching_words),
            ("Legal basis", self.legal_basis),
            *(note for note in self.notes if note[0] != "Basis"),
        ]
        return [f"{self.number}. {self.title}", *(f"{label}: {words}" for label, words in labelled if words)]

    @property
    def _evidence(self) -> list[tuple[int, int]]:
        return [span for match in self.finding.rationales[:1] for span in match.evidence]

    @property
    def _own_basis(self) -> list[str]:
        return list(dict.fromkeys(law for match in self.finding.rationales for law in match.legal_basis))

    def _words(self, start: int, end: int) -> str:
        return printable(self.report.text[start:end])


@dataclass(frozen=True)
class Group:
    """A category's findings, gravest first."""

    category: Category
    entries: list[Entry]

    def count(self, level: int) -> int:
        return sum(entry.level == level for entry in self.entries)


@dataclass(frozen=True)
class Account:
    """A report as it is told to a reader."""

    report: Report
    options: Options

    @property
    def title(self) -> str:
        return printable(self.report.source)

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for group in self.groups for entry in group.entries]

    @cached_property
    def levels(self) -> Counter[int]:
        return Counter(entry.level for entry in self.entries)

    @cached_property
    def groups(self) -> list[Group]:
        groups: dict[str, Group] = {}
        found = (Entry(self.report, c, finding) for c in self.report.clauses for finding in c.findings)
        for entry in sorted(found, key=lambda entry: -entry.level):
            groups.setdefault(entry.finding.category, Group(entry.category, [])).entries.append(entry)
        ranked = sorted(groups.values(), key=lambda group: (-group.count(3), -group.count(2)))
        for number, entry in enumerate((entry for group in ranked for entry in group.entries), 1):
            entry.number = number
        return ranked

    @cached_property
    def removed(self) -> list[Entry]:
        """What the network flagged and a rule took away."""
        return [Entry(self.report, c, finding) for c in self.report.clauses for finding in c.removed]

    @property
    def warning(self) -> str:
        """Why the findings are no full account, if they are not."""
        return _warning_for(self.report)

    @cached_property
    def headline(self) -> str:
        """What was found. It is empty if nothing was read, since a count of none would look clean."""
        if self.report.status == "failed":
            return ""
        clauses = counted(sum(not clause.heading for clause in self.report.clauses), "clause")
        scope = f"in {clauses}" if self.report.status == "analyzed" else f"in the {clauses} read"
        clearly, potentially = self.levels[3], self.levels[2]
        removed = f" Rules removed {counted(len(self.removed), 'finding')}." if self.removed else ""
        if not clearly + potentially:
            return f"No findings {scope}.{removed}"
        findings = counted(clearly + potentially, "finding")
        return f"{findings} {scope}: {clearly:,} clearly unfair, {potentially:,} potentially unfair.{removed}"

    @cached_property
    def review_status(self) -> str:
        if self.options.review_status:
            return printable(self.options.review_status)
        if reviewed := sum(entry.finding.verdict is not None for entry in self.entries):
            return f"{reviewed:,} of {counted(len(self.entries), 'finding')} reviewed by a person"
        return "Not reviewed by a person"

    @property
    def facts(self) -> list[tuple[str, str]]:
        facts = [
            ("Date", self.options.day.isoformat()),
            ("Language", self.report.language),
            ("Model", self.report.model),
            ("Memory", self.report.memory),
            ("Review", self.review_status),
        ]
        return [(label, value) for label, value in facts if value]


def place_of(clause: Clause) -> str:
    page = f"page {clause.page}" if clause.page else None
    return printable(", ".join(filter(None, [clause.section, page])))


def _warning_for(report: Report) -> str:
    if report.status == "failed":
        cause = report.error.message if report.error else ""
        return printable(f"Not analysed, so nothing is known about these terms. {cause}".strip())
    if report.status == "partial":
        return printable(" ".join(["Incomplete: the findings are no full account.", *report.notices]))
    return ""
