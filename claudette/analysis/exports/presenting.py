"""One finding as it is told to a reader: on the result page, in a comparison and in every format."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from claudette.analysis.exports.characters import pieces, printable
from claudette.analysis.exports.fixes import Fixes, ShownFix
from claudette.analysis.report import Clause, Finding, RationaleMatch, Report
from claudette.reading.document import Span
from claudette.translation import Translator
from rationales import GROUNDS, Category, Citation, category_named, legal_basis
from rationales.translations import (
    translated_category,
    translated_group,
    translated_level_name,
    translated_rationale,
    translated_safeguard,
)

FAIR = 1


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Words from elsewhere in the contract, and what they stand for."""

    words: str
    span: Span
    position: int  # of the clause that they begin in
    meaning: str = ""

    def __str__(self) -> str:
        return f"{self.meaning} “{self.words}”".strip()


@dataclass(frozen=True, slots=True)
class Reason:
    id: str
    text: str
    percent: int | None
    words: list[str]
    marks: list[str]  # such as "model-written"

    def __str__(self) -> str:
        score = [f"{self.percent}%"] if self.percent is not None else []
        marks = f" [{', '.join(self.marks)}]" if self.marks else ""
        return f"{self.text} ({', '.join([self.id, *score])}){marks}"


@lru_cache(maxsize=1024)
def category_in(category_id: str, language: str) -> Category:
    return translated_category(category_named(category_id), language)


def place_of(clause: Clause, words: Translator) -> str:
    page = words.gettext("page %(number)d") % {"number": clause.page} if clause.page else None
    return printable(", ".join(filter(None, [clause.section, page])))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


class ShownFinding:
    """`apart` is "removed" or "near_miss" for those that are no findings of the report."""

    def __init__(
        self,
        report: Report,
        clause: Clause,
        finding: Finding,
        words: Translator,
        apart: str = "",
        fixes: Fixes | None = None,
    ) -> None:
        self.report, self.clause, self.finding, self.apart = report, clause, finding, apart
        self._translator, self._, self._language = words, words.gettext, words.language
        self._fixes = fixes
        self.number = 0  # the same in every format
        self.level = 0 if apart else finding.standing_level
        self.decision = finding.verdict.decision if finding.verdict else ""
        self.aside = finding.set_aside_because if finding.is_set_aside else None
        self.added_by_rule = finding.level_before_rules == FAIR
        self.percent = None if self.decision == "added" else _percent(finding.score)

    @cached_property
    def category(self) -> Category:
        return category_in(self.finding.category, self._language)

    @property
    def heading(self) -> str:
        return translated_group(self.category.group, self._language)

    @property
    def level_name(self) -> str:
        if self.apart:
            return self._("Removed by a rule") if self.apart == "removed" else self._("Near miss")
        if self.finding.is_set_aside:
            out_of_scope = self.aside and self.aside.reason == "out_of_scope"
            return self._("Set aside as out of scope") if out_of_scope else self._("Set aside as safeguarded")
        return capital(self._named(self.level)) if self.level else self._("Rejected on review")

    @property
    def title(self) -> str:
        return f"{self.level_name}: {printable(self.category.name)}"

    @property
    def details(self) -> str:
        score = self._("score %(percent)d%%") % {"percent": self.percent or 0}
        return score if self.percent is not None else self._("added on review")

    @property
    def position(self) -> int:
        return self.report.position_at(self.clause.start)

    @property
    def place(self) -> str:
        return place_of(self.clause, self._translator)

    @property
    def lead_in(self) -> str:
        return self.excerpt(self.clause.lead_in).words if self.clause.lead_in else ""

    @property
    def covered(self) -> list[Excerpt]:
        """The other list items that it stands for."""
        return [self.excerpt(span) for span in sorted(self.finding.covers) if span[0] != self.clause.start]

    @property
    def quote(self) -> Iterator[tuple[str, bool]]:
        """The clause and the items that it covers, with the words that matched the best rationale marked."""
        evidence, done = self.finding.rationales[0].evidence, 0
        for start, end in sorted([self.clause.span, *(item.span for item in self.covered)]):
            if done:
                yield " … " if self.report.text[done:start].strip() else " ", False
            yield from pieces(self.report.text[start:end], start, evidence)
            done = end

    @cached_property
    def reasons(self) -> list[Reason]:
        return [self._reason(match) for match in self.finding.rationales]

    @property
    def matching_words(self) -> str:
        return " … ".join(self.reasons[0].words)

    @cached_property
    def law(self) -> list[Citation]:
        """That of the first ground. A pack's own has no link."""
        best = self.finding.rationales[0]
        own = [Citation(printable(label), "") for label in best.legal_basis]
        return [*legal_basis(best.id, self._language), *own] or [*self.category.legal_basis]

    @property
    def safeguards(self) -> list[Excerpt]:
        return [
            self.excerpt(each.span, translated_safeguard(each.id, each.text, self._language))
            for each in self.finding.safeguards
        ]

    @property
    def missing(self) -> list[str]:
        return [
            printable(translated_safeguard(each.id, each.text, self._language, missing=True))
            for each in self.finding.missing
        ]

    @property
    def set_aside_by(self) -> list[Excerpt]:
        """The words that set it aside, where the safeguards do not quote them already."""
        if not (because := self.finding.set_aside_because):
            return []
        told = self._safeguard_spans if because.reason == "safeguarded" else []
        return [self.excerpt(span) for span in because.spans if span not in told]

    @property
    def qualifications(self) -> list[Excerpt]:
        told = [*self._safeguard_spans, *(each.span for each in self.set_aside_by)]
        spans = self.finding.qualified_by
        return [self.excerpt(span) for span in spans if not any(span[0] <= a < span[1] for a, _ in told)]

    @property
    def before_rules(self) -> str:
        level = self.finding.level_before_rules or (self.finding.level if self.apart == "removed" else FAIR)
        return self._named(level) if level != FAIR else ""

    @property
    def review(self) -> str:
        _, verdict = self._, self.finding.verdict
        parts = [_("Disputed: reviewers disagree")] if self.finding.disputed else []
        if verdict:
            told = {
                "confirmed": _("Confirmed by %(reviewer)s on %(date)s"),
                "rejected": _("Rejected by %(reviewer)s on %(date)s"),
                "added": _("Added by %(reviewer)s on %(date)s"),
                "set_aside": _("Set aside by %(reviewer)s on %(date)s"),
            }
            parts.append(told[verdict.decision] % {"reviewer": verdict.reviewer, "date": verdict.date[:10]})
        if self.finding.set_aside_by_model:
            parts += [_("Claudette had set it aside")] if self.level else []
        elif verdict and self.decision != "added" and self.level != self.finding.level:
            parts.append(_("Claudette had said %(level)s") % {"level": self._named(self.finding.level)})
        return printable("; ".join(parts))

    @property
    def remedy(self) -> str:
        return self._fixes.remedy(self.finding) if self._fixes and self.level else ""

    @property
    def fix(self) -> ShownFix | None:
        return self._fixes.of(self.finding) if self._fixes and self.level else None

    @property
    def reason_for_change(self) -> list[str]:
        """The finding as lines beside a tracked change."""
        _ = self._
        notes = [(_("Why"), self.reasons[0].text), (_("Missing"), "; ".join(self.missing))]
        notes += [(_("Remedy"), self.remedy), self.law_note]
        return [self.title, *(f"{label}: {words}" for label, words in notes if words)]

    @property
    def notes(self) -> list[tuple[str, str]]:
        """All that is said of it, each part with its label, but for the law: some formats link that."""
        _ = self._
        notes: list[tuple[str, object]] = [
            (_("Why"), self.reasons[0]),
            *((_("Also"), reason) for reason in self.reasons[1:]),
            (_("Matching words"), f"“{self.matching_words}”" if self.matching_words else ""),
            *((_("Safeguard"), each) for each in self.safeguards),
            (_("Missing"), "; ".join(self.missing)),
            *((_("Set aside by"), each) for each in self.set_aside_by),
            *((_("Qualified by"), each) for each in self.qualifications),
            *((_("Rule"), rule) for rule in self.finding.rules),
            (_("Verdict"), self.review),
            (_("Remedy"), self.remedy),
            (_("Suggestion"), self.fix),
        ]
        return [(label, printable(str(words))) for label, words in notes if words]

    @property
    def law_note(self) -> tuple[str, str]:
        return self._("Legal basis"), "; ".join(law.label for law in self.law)

    @property
    def comment(self) -> list[str]:
        """The whole finding as lines for a note in the margin."""
        notes = [f"{label}: {words}" for label, words in (*self.notes, self.law_note) if words]
        return [f"{self.number}. {self.title}" if self.number else self.title, *notes]

    @property
    def _safeguard_spans(self) -> list[Span]:
        return [each.span for each in self.finding.safeguards]

    def _reason(self, match: RationaleMatch) -> Reason:
        text, ground = translated_rationale(match.id, match.text, self._language), GROUNDS.get(match.id)
        marks = {
            self._("model-written"): ground and ground.text == match.text and not ground.by_experts,
            self._("model-translated"): text != match.text,
        }
        return Reason(
            printable(match.id),
            printable(text),
            None if self.percent is None else _percent(match.score),
            list(dict.fromkeys(self.excerpt(span).words for span in sorted(match.evidence))),
            [mark for mark, applies in marks.items() if applies],
        )

    def excerpt(self, span: Span, meaning: str = "") -> Excerpt:
        words = printable(self.report.text[slice(*span)])
        return Excerpt(words, span, self.report.position_at(span[0]), printable(meaning))

    def _named(self, level: int) -> str:
        return translated_level_name(level, self._language)


def _percent(score: float) -> int:
    return min(round(100 * score), 99)  # rounding must not claim certainty
