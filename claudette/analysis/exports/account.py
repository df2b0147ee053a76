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
from claudette.reading.document import Block, Span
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
    review_status: str | Callable[[Report], str | None] | None = None  # in place of the count of verdicts
    original: bytes | None = None  # the file that was analysed
    near_misses: bool = False
    in_batch: bool = False  # each document is given with its `custom_id`
    colour: bool = False  # for text, as is the width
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

    def __init__(self, report: Report, options: Options, custom_id: str | None = None) -> None:
        self.report, self.options = report, options
        self.title, self.custom_id = printable(report.source), custom_id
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
            groups[tally.findings[0].heading].append(tally)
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
        if self.report.status == "failed":
            return []
        known = dict.fromkeys([*CATEGORIES, *self.options.categories])
        return [category_in(key, self.words.language) for key in known if key not in self.report.checked]

    @property
    def gap(self) -> str:
        """The categories that must not be taken for fair, if there are any."""
        sentence = self._("Not checked, so nothing is known about: %(categories)s.")
        return sentence % {"categories": names(self.unchecked)} if self.unchecked else ""

    @property
    def causes(self) -> list[str]:
        return [printable(self.words.stored(cause)) for cause in self.report.causes]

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
        count = sum(not clause.heading for clause in self.report.clauses)
        found = self.levels[3] + self.levels[2]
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
        checked = len(self.report.checked)
        count = checked + len(self.unchecked)
        return (
            self._("%(checked)d of %(count)d categories") % {"checked": checked, "count": count}
            if count
            else ""
        )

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
    def fact_line(self) -> str:
        return " · ".join(f"{label}: {value}" for label, value in self.facts)

    @property
    def summary(self) -> list[str]:
        """For a format with no room for tables."""
        checked = names(category for _, categories in self.checked for category in categories)
        listed = checked and self._("Checked for: %(categories)s.") % {"categories": checked}
        lines = [self.warning, self.headline, self.gap, self.fact_line, listed, disclaimer(self.words)]
        return list(filter(None, lines))

    def laid_out(self) -> Iterator[tuple[Block, list[Stretch]]]:
        """The whole contract, block by block."""
        own: dict[int | None, list[ShownFinding]] = defaultdict(list)
        covering: dict[int | None, list[ShownFinding]] = defaultdict(list)
        for each in sorted(chain(self.findings, self.set_aside), key=lambda each: -each.level):
            own[each.position].append(each)
        for each in chain(self.findings, self.set_aside):
            for item in each.covered:
                covering[item.position].append(each)
        for block, parts in in_blocks(self.report, [clause.span for clause in self.report.clauses]):
            yield block, [Stretch(text, at, own.get(at, ()), covering.get(at, ())) for text, at in parts]


def in_blocks(report: Report, spans: Sequence[Span]) -> Iterator[tuple[Block, list[tuple[str, int | None]]]]:
    """Each block's text, cut at the spans, which have their numbers. One over several blocks joins them."""
    text, number, done = report.text, 0, 0
    for block in report.blocks or [Block("paragraph", 0, len(text))]:
        parts: list[tuple[str, int | None]] = []
        done = max(done, block.start)
        while number < len(spans) and spans[number][0] < block.end:
            start, end = spans[number]
            parts += [(text[done:start], None), (text[start:end], number)]
            number, done = number + 1, end
        parts.append((text[done : block.end], None))
        if parts := [(printable(words), at) for words, at in parts if words]:
            yield block, parts


def names(categories: Iterable[Category]) -> str:
    return printable(", ".join(category.name for category in categories))


def _gravity(tallies: list[CategoryFindings]) -> tuple[int, int]:
    return -sum(tally.clearly for tally in tallies), -sum(tally.potentially for tally in tallies)


def _number(findings: Iterable[ShownFinding], first: int) -> list[ShownFinding]:
    numbered = list(findings)
    for number, each in enumerate(numbered, first):
        each.number = number
    return numbered
