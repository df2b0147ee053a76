"""What the result page and every format say about a report, worded once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import chain, groupby

from claudette.analysis.exports.characters import printable
from claudette.analysis.exports.fixes import Fixes
from claudette.analysis.exports.presenting import ShownFinding, capital, category_in
from claudette.analysis.report import Clause, Finding, Report
from claudette.analysis.suggestions import Rewording
from claudette.reading.document import Block
from claudette.translation import Translator, translator
from rationales import CATEGORIES, GROUPS, Category, Rationale
from rationales.translations import translated_disclaimer, translated_group, translated_level_name

# By level; 0 is a finding that does not count.
INK = {3: "#9f1d20", 2: "#855000", 0: "#5b6370"}
TINT = {3: "#fbdcda", 2: "#fdefc3", 0: "#eceef1"}


class ExportError(Exception):
    """The reports cannot be written in this format. The message says what to do."""


@dataclass(frozen=True, slots=True)
class Options:
    day: date = field(default_factory=date.today)
    words: Translator = field(default_factory=lambda: translator("en"))
    review_status: str | Callable[[Report], str | None] | None = None
    original: bytes | None = None
    near_misses: bool = False
    colour: bool = False
    width: int = 100
    categories: Sequence[str] = ()  # a workspace's own, which a report may not have checked
    house: Mapping[str, Rationale] = field(default_factory=dict)  # rationales with their own fair wording
    edits: Sequence[Rewording] | None = None  # for a redline, in place of the suggestions
    notify: Callable[[str], object] = str  # is told what could not be put into the file


def disclaimer(words: Translator) -> str:
    note = words.gettext("The translation is model-made.") if words.language != "en" else ""
    return f"{translated_disclaimer(words.language)} {note}".strip()


def by_heading(keys: Iterable[str], language: str) -> list[tuple[str, list[Category]]]:
    """Categories under their plain headings, in the catalogue's order."""
    rank = {group: number for number, group in enumerate(GROUPS)}
    categories = sorted((category_in(key, language) for key in keys), key=lambda c: (rank[c.group], c.name))
    return [
        (translated_group(group, language), list(each))
        for group, each in groupby(categories, lambda c: c.group)
    ]


@dataclass
class CategoryFindings:
    """A category's findings, gravest first."""

    category: Category
    findings: list[ShownFinding]

    @property
    def clearly(self) -> int:
        return sum(each.level == 3 for each in self.findings)

    @property
    def potentially(self) -> int:
        return sum(each.level == 2 for each in self.findings)


@dataclass(frozen=True, slots=True)
class Stretch:
    """A clause with its findings, or the text between two clauses."""

    text: str
    position: int | None = None
    findings: Sequence[ShownFinding] = ()  # set-aside ones too
    covering: Sequence[ShownFinding] = ()  # those of other clauses that stand for this one too

    @property
    def level(self) -> int:
        return max((each.level for each in (*self.findings, *self.covering)), default=0)


class Account:
    """A report as it is told to a reader."""

    def __init__(self, report: Report, options: Options) -> None:
        self.report, self.options, self.title = report, options, printable(report.source)
        self.words, self._ = options.words, options.words.gettext
        self.fixes = Fixes(report, self.words, options.house)
        self.level_names = {n: capital(translated_level_name(n, self.words.language)) for n in (3, 2)}

    def show(self, clause: Clause, findings: Iterable[Finding], apart: str = "") -> list[ShownFinding]:
        shown = (
            ShownFinding(self.report, clause, finding, self.words, apart, self.fixes) for finding in findings
        )
        return sorted(shown, key=lambda each: -each.level)

    @cached_property
    def sections(self) -> list[tuple[str, list[CategoryFindings]]]:
        """The findings by heading and category. At each step the worst come first."""
        tallies: dict[str, CategoryFindings] = {}
        found = (each for clause in self.report.flagged for each in self.show(clause, clause.findings))
        for each in sorted(found, key=lambda each: -each.level):
            tallies.setdefault(each.category.id, CategoryFindings(each.category, [])).findings.append(each)
        groups: dict[str, list[CategoryFindings]] = defaultdict(list)
        for tally in sorted(tallies.values(), key=lambda tally: _gravity([tally])):
            groups[translated_group(tally.category.group, self.words.language)].append(tally)
        sections = sorted(groups.items(), key=lambda section: _gravity(section[1]))
        _number((each for _, group in sections for tally in group for each in tally.findings), 1)
        return sections

    @cached_property
    def findings(self) -> list[ShownFinding]:
        return [each for _, tallies in self.sections for tally in tallies for each in tally.findings]

    @cached_property
    def set_aside(self) -> list[ShownFinding]:
        shown = [each for clause in self.report.clauses for each in self.show(clause, clause.set_aside)]
        return _number(shown, len(self.findings) + 1)

    @cached_property
    def removed(self) -> list[ShownFinding]:
        return [each for c in self.report.clauses for each in self.show(c, c.removed, "removed")]

    @cached_property
    def near_misses(self) -> list[ShownFinding]:
        """The nearest first, if they were asked for."""
        clauses = self.report.clauses if self.options.near_misses else []
        shown = (each for c in clauses for each in self.show(c, c.unflagged_near_misses, "near_miss"))
        return sorted(shown, key=lambda each: -each.finding.score)

    @property
    def appendices(self) -> list[tuple[str, list[ShownFinding]]]:
        """What is listed apart, and not counted."""
        parts = {
            self._("Set aside, and not counted"): self.set_aside,
            self._("Removed by rules"): self.removed,
            self._("Near misses: matched too weakly to flag"): self.near_misses,
        }
        return [(title, shown) for title, shown in parts.items() if shown]

    @cached_property
    def levels(self) -> Counter[int]:
        return Counter(each.level for each in self.findings)

    @property
    def checked(self) -> list[tuple[str, list[Category]]]:
        return by_heading(self.report.checked, self.words.language)

    @cached_property
    def unchecked(self) -> list[Category]:
        known = dict.fromkeys(
            [*CATEGORIES, *self.options.categories] if self.report.status != "failed" else []
        )
        return [category_in(key, self.words.language) for key in known if key not in self.report.checked]

    @property
    def gap(self) -> str:
        """The categories that must not be taken for fair, if there are any."""
        sentence = self._("Not checked, so nothing is known about: %(categories)s.")
        return sentence % {"categories": names(self.unchecked)} if self.unchecked else ""

    @property
    def causes(self) -> list[str]:
        """Why the text was not read, or not in full."""
        stored = [self.report.error.message] if self.report.error else self.report.notices
        return [printable(self.words.stored(cause)) for cause in stored]

    @property
    def remarks(self) -> str:
        return printable(" ".join(map(self.words.stored, self.report.remarks)))

    @property
    def warning(self) -> str:
        """Why the findings are no full account of the text, if they are not."""
        if self.report.status == "failed":
            return " ".join([self._("Not analysed, so nothing is known about these terms."), *self.causes])
        incomplete = self._("Incomplete: the findings are no full account.")
        return " ".join([incomplete, *self.causes]) if self.report.status == "partial" else ""

    @cached_property
    def headline(self) -> str:
        """What was found. It is empty if nothing was read, since a count of none would look clean."""
        if self.report.status == "failed":
            return ""
        _, ngettext, number = self._, self.words.ngettext, self.words.number
        count, found = (
            sum(not clause.heading for clause in self.report.clauses),
            self.levels[3] + self.levels[2],
        )
        if self.report.status == "analyzed":
            scope = ngettext("in %(count)s clause", "in %(count)s clauses", count)
        else:
            scope = ngettext("in the %(count)s clause read", "in the %(count)s clauses read", count)
        sentence = (
            _("No findings %(in_clauses)s.")
            if not found
            else ngettext(
                "%(count)s finding %(in_clauses)s: %(clearly)s clearly unfair, "
                "%(potentially)s potentially unfair.",
                "%(count)s findings %(in_clauses)s: %(clearly)s clearly unfair, "
                "%(potentially)s potentially unfair.",
                found,
            )
        )
        counts = {"count": found, "clearly": self.levels[3], "potentially": self.levels[2]}
        values = {name: number(value) for name, value in counts.items()}
        sentences = [sentence % (values | {"in_clauses": scope % {"count": number(count)}})]
        if aside := len(self.set_aside):
            told = ngettext("%(count)d finding was set aside.", "%(count)d findings were set aside.", aside)
            sentences.append(told % {"count": aside})
        if removed := len(self.removed):
            told = ngettext("Rules removed %(count)d finding.", "Rules removed %(count)d findings.", removed)
            sentences.append(told % {"count": removed})
        return " ".join(sentences)

    @cached_property
    def review_status(self) -> str:
        given = self.options.review_status
        if status := given(self.report) if callable(given) else given:
            return printable(status)
        listed = [*self.findings, *(each for each in self.set_aside if each.decision)]
        if not (reviewed := sum(bool(each.decision) for each in listed)):
            return self._("Not reviewed by a person")
        return self.words.ngettext(
            "%(reviewed)d of %(count)d finding reviewed by a person",
            "%(reviewed)d of %(count)d findings reviewed by a person",
            len(listed),
        ) % {"reviewed": reviewed, "count": len(listed)}

    @property
    def coverage(self) -> str:
        counts = {
            "checked": len(self.report.checked),
            "count": len(self.report.checked) + len(self.unchecked),
        }
        return self._("%(checked)d of %(count)d categories") % counts if counts["count"] else ""

    @property
    def facts(self) -> list[tuple[str, str]]:
        facts = [
            (self._("Date"), self.options.day.isoformat()),
            (self._("Language"), self.report.language),
            (self._("Reading"), self.remarks),
            (self._("Checked"), self.coverage),
            (self._("Model"), self.report.model),
            (self._("Memory"), self.report.memory),
            (self._("Review status"), self.review_status),
        ]
        return [(label, value) for label, value in facts if value]

    @property
    def summary(self) -> list[str]:
        """For a format with no room for tables."""
        facts = " · ".join(f"{label}: {value}" for label, value in self.facts)
        checked = names(category for _, categories in self.checked for category in categories)
        listed = checked and self._("Checked for: %(categories)s.") % {"categories": checked}
        return list(
            filter(None, [self.warning, self.headline, self.gap, facts, listed, disclaimer(self.words)])
        )

    def laid_out(self) -> Iterator[tuple[Block, list[Stretch]]]:
        """The whole contract, block by block."""
        own: dict[int, list[ShownFinding]] = defaultdict(list)
        covering: dict[int, list[ShownFinding]] = defaultdict(list)
        for each in chain(self.findings, self.set_aside):
            own[each.clause.start].append(each)
            for item in each.covered:
                covering[item.span[0]].append(each)
        text, clauses, position, done = self.report.text, self.report.clauses, 0, 0
        for block in self.report.blocks or [Block("paragraph", 0, len(text))]:
            stretches, done = [], max(done, block.start)
            while position < len(clauses) and (clause := clauses[position]).start < block.end:
                found = sorted(own.get(clause.start, ()), key=lambda each: -each.level)
                stretches.append(Stretch(printable(text[done : clause.start])))
                stretches.append(
                    Stretch(printable(clause.text), position, found, covering.get(clause.start, ()))
                )
                position, done = position + 1, clause.end
            stretches.append(Stretch(printable(text[done : block.end])))
            if stretches := [stretch for stretch in stretches if stretch.text]:
                yield block, stretches


def names(categories: Iterable[Category]) -> str:
    return printable(", ".join(category.name for category in categories))


def _gravity(tallies: list[CategoryFindings]) -> tuple[int, int]:
    return -sum(tally.clearly for tally in tallies), -sum(tally.potentially for tally in tallies)


def _number(findings: Iterable[ShownFinding], first: int) -> list[ShownFinding]:
    numbered = list(findings)
    for number, each in enumerate(numbered, first):
        each.number = number
    return numbered
