"""What the console shows of one clause: its context, the model's proposal and an answer to start from."""

from dataclasses import dataclass
from uuid import uuid4

from claudette.analysis.exports.characters import pieces, printable
from claudette.analysis.report import Clause, Finding, Report
from claudette.documents.models import StoredReport, text_hash
from claudette.review.answers import Answer, Label
from claudette.review.models import Item
from claudette.review.vocabulary import Vocabulary
from rationales import Category, category_named

NEIGHBOURS = 2
RANKED = 4  # rationales listed for a category; search finds the others
ALSO_TICKED = 0.5  # beside the best one, those that score this much


@dataclass(frozen=True)
class Option:
    id: str
    text: str
    level: int
    percent: int | None
    ticked: bool


@dataclass(frozen=True)
class Choice:
    """One category on the form."""

    category: Category
    ticked: bool
    level: int
    flagged: bool
    percent: int | None
    options: list[Option]


class Card:
    def __init__(self, item: Item, vocabulary: Vocabulary, answer: Answer | None = None) -> None:
        self.item, self.token, self._vocabulary = item, uuid4(), vocabulary
        self.clause = Clause(0, len(item.text), item.text)
        self.before: list[Clause] = []
        self.after: list[Clause] = []
        if (report := _report_with(item)) and item.position is not None:
            self.clause = report.clauses[item.position]
            self.before = report.clauses[max(0, item.position - NEIGHBOURS) : item.position]
            self.after = report.clauses[item.position + 1 : item.position + 1 + NEIGHBOURS]
        self.is_proposal = answer is None
        self.answer = answer or Answer({each.category: _proposed(each) for each in self.clause.findings})

    @property
    def words(self) -> list[tuple[str, bool]]:
        """The clause in runs, each either the evidence for a best rationale or not."""
        found = self.clause.findings or self.clause.near_misses
        evidence = [span for finding in found for span in finding.rationales[0].evidence]
        return list(pieces(self.clause.text, self.clause.start, evidence))

    @property
    def distant_lead_in(self) -> str:
        shown = any(self.item.lead_in in clause.text for clause in self.before)
        return "" if shown else printable(self.item.lead_in)

    @property
    def choices(self) -> list[Choice]:
        weaker = [*self.clause.removed, *self.clause.near_misses]
        found = {
            each.category: each for each in sorted([*weaker, *self.clause.findings], key=lambda f: -f.score)
        }
        return [self._choice(key, found.get(key)) for key in dict.fromkeys([*self.answer.unfair, *found])]

    def _choice(self, key: str, finding: Finding | None) -> Choice:
        label, memory = self.answer.unfair.get(key), self._vocabulary.memory
        ticked = label.rationales if label else ()
        scores = {match.id: round(100 * match.score) for match in finding.rationales} if finding else {}
        options = [
            Option(name, memory[name].text, memory[name].level, scores.get(name), name in ticked)
            for name in dict.fromkeys([*list(scores)[:RANKED], *ticked])
            if name in memory and memory[name].category == key
        ]
        return Choice(
            category_named(key),
            ticked=label is not None,
            level=label.level if label else finding.level if finding else 2,
            flagged=finding in self.clause.findings,
            percent=round(100 * finding.score) if finding else None,
            options=options,
        )


def _proposed(finding: Finding) -> Label:
    best, *others = finding.rationales[:RANKED]
    return Label(finding.level, (best.id, *(match.id for match in others if match.score >= ALSO_TICKED)))


def _report_with(item: Item) -> Report | None:
    """The model's own report, without verdicts, if it still has the item's words in their place."""
    if item.document is None or item.position is None:
        return None
    stored = StoredReport.objects.filter(pk=item.document.current_id).first()
    report = stored.report() if stored else None
    there = report.clauses[item.position : item.position + 1] if report else []
    return report if there and text_hash(there[0].text) == item.text_hash else None
