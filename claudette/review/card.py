"""What the console shows of one clause: its context, the model's proposal and an answer to start from."""

from dataclasses import dataclass
from uuid import uuid4

from claudette.analysis.exports.characters import pieces
from claudette.analysis.report import Clause, Finding
from claudette.documents.models import StoredReport, text_hash
from claudette.review.answers import Answer, Label
from claudette.review.models import Item
from claudette.review.vocabulary import Vocabulary
from rationales import Category, category_named

NEIGHBOURS = 3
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
        clauses = _clauses_around(item)
        self.position = position = _position(item, clauses)
        if position is not None:
            self.clause = clauses[position]
            before = clauses[max(0, position - NEIGHBOURS) : position]
            self.before = before[:-1] if before and before[-1].text == item.lead_in else before
            self.after = clauses[position + 1 : position + 1 + NEIGHBOURS]
        self.is_proposal = answer is None
        self.answer = answer or Answer({each.category: _proposed(each) for each in self.clause.findings})

    @property
    def words(self) -> list[tuple[str, bool]]:
        """The clause in runs, each either the evidence for a best rationale or not."""
        found = self.clause.findings or self.clause.near_misses
        evidence = [span for finding in found for span in finding.rationales[0].evidence]
        return list(pieces(self.clause.text, self.clause.start, evidence))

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


def _clauses_around(item: Item) -> list[Clause]:
    """From the model's own report, which has no verdicts."""
    stored = item.document and StoredReport.objects.filter(pk=item.document.current_id).first()
    return stored.report().clauses if stored else []


def _position(item: Item, clauses: list[Clause]) -> int | None:
    """Where the item's words are now. An imported item was never told."""
    places = sorted(range(len(clauses)), key=lambda position: position != item.position)
    return next((place for place in places if text_hash(clauses[place].text) == item.text_hash), None)
