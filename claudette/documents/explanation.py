"""What the panel beside the contract says about one clause, in the reader's language."""

from dataclasses import dataclass
from functools import cached_property

from django.contrib.auth.models import AnonymousUser, User
from django.utils.translation import get_language

from claudette.analysis.exports.characters import printable
from claudette.analysis.report import Finding, RationaleMatch, Report
from claudette.documents.configuration import draft_of
from claudette.documents.models import Document, Feedback
from claudette.documents.paper import standing_level
from claudette.home import corpora_folder
from claudette.reading.document import Span
from rationales import Category, Rationale, builtin_rationales, category_named, expert_wording
from rationales.translations import translated_category, translated_level_name, translated_rationale

FAIR = 1


@dataclass(frozen=True)
class Reason:
    id: str
    text: str
    translated: bool
    percent: int
    words: list[str]
    author: str
    expert_wording: str


@dataclass(frozen=True)
class Quote:
    text: str
    position: int


class Explanation:
    def __init__(
        self, report: Report, position: int, memory: dict[str, Rationale], feedback: list[Feedback]
    ) -> None:
        self.report, self.position, self.memory = report, position, memory
        self.language = get_language() or "en"
        self.clause = clause = report.clauses[position]
        self.said = {each.category: each for each in feedback}  # the latest wins
        self.lead_in = self.words(clause.lead_in) if clause.lead_in else ""
        self.cards = sorted(
            (Card(self, finding) for finding in clause.findings), key=lambda card: -card.level
        )
        self.removed = [Card(self, finding) for finding in clause.removed]
        self.near_misses = [Card(self, finding) for finding in clause.unflagged_near_misses]

    @property
    def other_categories(self) -> list[tuple[Category, bool]]:
        """Those that the model may have missed here, and whether this reader has said so."""
        flagged = {finding.category for finding in self.clause.findings}
        others = dict.fromkeys(each.category for each in self.memory.values() if each.category not in flagged)
        return [(self.category(key), key in self.said) for key in others]

    @cached_property
    def experts(self) -> dict[str, str]:
        """A rationale that the workspace reworded no longer restates the experts."""
        kept = {
            each.id
            for each in builtin_rationales()
            if each.id in self.memory and self.memory[each.id].text == each.text
        }
        return {key: words for key, words in expert_wording(corpora_folder()).items() if key in kept}

    def category(self, key: str) -> Category:
        return translated_category(category_named(key), self.language)

    def words(self, span: Span) -> str:
        return printable(self.report.text[slice(*span)])


class Card:
    """One finding."""

    def __init__(self, explanation: Explanation, finding: Finding) -> None:
        self._about = explanation
        self.finding = finding
        self.category = explanation.category(finding.category)
        self.level = standing_level(finding)
        self.level_name = self._named(self.level or finding.level)
        self.level_meaning = self.category.levels.get(self.level, "")
        self.model_level_name = self._named(finding.level)
        self.level_name_before_rules = self._named(finding.level_before_rules or finding.level)
        self.added_by_rule = finding.level_before_rules == FAIR
        self.added_by_person = bool(finding.verdict and finding.verdict.decision == "added")
        self.percent = _percent(finding.score)
        self.own_basis = list(dict.fromkeys(law for match in finding.rationales for law in match.legal_basis))
        self.said = explanation.said.get(finding.category)

    @property
    def reasons(self) -> list[Reason]:
        return [self._reason(match) for match in self.finding.rationales]

    @property
    def qualifications(self) -> list[Quote]:
        clauses = self._about.report.clauses
        return [
            Quote(
                self._about.words(span), next(n for n, clause in enumerate(clauses) if clause.end > span[0])
            )
            for span in self.finding.qualified_by
        ]

    @property
    def alternatives(self) -> list[tuple[str, str]]:
        """The category's other rationales, the ones that matched first."""
        ranked = [match.id for match in self.finding.rationales]
        memory = self._about.memory
        keys = dict.fromkeys([*ranked, *(key for key in memory if memory[key].category == self.category.id)])
        return [
            (key, translated_rationale(key, memory[key].text, self._about.language))
            for key in keys
            if key in memory and key not in ranked[:1]
        ]

    def _reason(self, match: RationaleMatch) -> Reason:
        about = self._about
        text = translated_rationale(match.id, match.text, about.language)
        return Reason(
            id=match.id,
            text=text,
            translated=text != match.text,
            percent=_percent(match.score),
            words=list(dict.fromkeys(map(about.words, sorted(match.evidence)))),
            author=about.memory[match.id].author if match.id in about.memory else "",
            expert_wording=about.experts.get(match.id, ""),
        )

    def _named(self, level: int) -> str:
        return translated_level_name(level, self._about.language)


def _percent(score: float) -> int:
    return min(round(100 * score), 99)  # rounding must not claim certainty


def explain(document: Document, report: Report, position: int, reader: User | AnonymousUser) -> Explanation:
    assert document.current
    said = document.feedback.filter(position=position, user=reader.pk or 0).order_by("pk")
    return Explanation(report, position, draft_of(document.current.configuration).memory(), list(said))
