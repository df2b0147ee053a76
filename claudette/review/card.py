"""What the console shows of one clause: its context, the model's proposal, and clauses like it."""

from dataclasses import dataclass
from uuid import uuid4

from claudette.accounts.models import Workspace
from claudette.analysis.exports.characters import pieces
from claudette.analysis.exports.presenting import ShownFinding
from claudette.analysis.passages import bare, keys_of
from claudette.analysis.report import Clause, Finding, Report
from claudette.documents.models import StoredReport
from claudette.documents.views.guard import reader_language
from claudette.review.answers import Answer, AnswerTerms, Mark, mark
from claudette.review.likeness import cosine, features, similarities, stack
from claudette.review.models import Item
from claudette.review.refilling import REMEMBERED
from claudette.review.settled import settled_items
from claudette.translation import translator
from rationales import Category, Rationale, category_named

NEIGHBOURS = 3
RANKED = 4  # rationales listed for a category; search finds the others
ALSO_TICKED = 0.5  # beside the best one, those that score this much
NEAR_MISSES = 2
PRECEDENTS, COMPARED, ALIKE = 3, 40, 0.25


@dataclass(frozen=True)
class Choice:
    """One category on the form."""

    category: Category
    ticked: Mark | None
    decision: str
    shown: ShownFinding | None
    flagged: bool
    options: list[tuple[Rationale, float | None]]  # with their scores


class ClauseCard:
    def __init__(self, item: Item, terms: AnswerTerms, answer: Answer | None = None) -> None:
        self.item, self.token, self._memory = item, uuid4(), terms.memory
        self._translator = translator(reader_language())
        stored = item.document and StoredReport.objects.filter(pk=item.document.current_id).first()
        self._report = stored.report() if stored else Report("", "analyzed")  # the model's own: no verdicts
        clauses = self._report.clauses
        places = [place for place, key in enumerate(keys_of(self._report)) if key == item.key]
        self.position = at = item.position if item.position in places else next(iter(places), None)
        self.clause = clause = Clause(0, len(item.text), item.text) if at is None else clauses[at]
        self._found = clause.weighed
        listed = {span for each in self._found for span in each.covers}
        self.listed = [self._words(each) for each in clauses if each.span in listed - {clause.span}]
        around = [] if at is None else clauses
        others = [each for each in around if each.span not in {*listed, clause.lead_in}]
        self.before = [each for each in others if each.start < clause.start][-NEIGHBOURS:]
        self.after = [each for each in others if each.start > clause.start][:NEIGHBOURS]

        # An earlier answer may know fewer categories than the model does now.
        self.is_proposal, earlier = answer is None, answer or Answer()
        new = [each for each in self._found if each.category not in earlier.decisions]
        self._marks = {each.category: _proposed(each) for each in new} | earlier.marks
        # A finding that stands for this clause's whole list is judged once, and not again here.
        whole_lists = (each for other in around for each in other.weighed)
        elsewhere = {each.category for each in whole_lists if clause.span in each.covers}
        self.with_its_list = sorted(elsewhere - {each.category for each in self._found})
        self.covered = sorted({*self._report.checked, *earlier.decisions} - {*self.with_its_list})
        self.unchecked = len(terms.categories.keys() - {*self.covered, *elsewhere, *self._marks})

    @property
    def words(self) -> list[tuple[str, bool]]:
        return self._words(self.clause)

    @property
    def choices(self) -> list[Choice]:
        near = sorted(self.clause.near_misses, key=lambda each: -each.score)[:NEAR_MISSES]
        offered = [each for each in (*self.clause.removed, *near) if each.category not in self.with_its_list]
        found = {each.category: each for each in (*offered, *self._found)}
        return [self._choice(key, found.get(key)) for key in self._marks | found]

    def _words(self, clause: Clause) -> list[tuple[str, bool]]:
        """In runs, each either the evidence for a best rationale or not."""
        found = self._found or self.clause.near_misses[:1]
        return list(pieces(clause.text, clause.start, [s for f in found for s in f.rationales[0].evidence]))

    def _choice(self, key: str, finding: Finding | None) -> Choice:
        ticked = self._marks.get(key)
        scores = {match.id: match.score for match in finding.rationales} if finding else {}
        names = dict.fromkeys([*list(scores)[:RANKED], *(ticked.rationales if ticked else ())])
        known = [self._memory[name] for name in names if name in self._memory]
        options = [(each, scores.get(each.id)) for each in known if each.category == key]
        decision = ticked.decision if ticked else _proposed(finding).decision if finding else "2"
        flagged = finding in self.clause.findings
        shown = ShownFinding(self._report, self.clause, finding, self._translator) if finding else None
        return Choice(category_named(key), ticked, decision, shown, flagged, options)


def _proposed(finding: Finding) -> Mark:
    best, *others = finding.rationales[:RANKED]
    decision = finding.set_aside_because.reason if finding.set_aside_because else str(finding.level)
    return mark(decision, [best.id, *(match.id for match in others if match.score >= ALSO_TICKED)])


def precedents(workspace: Workspace, item: Item) -> list[tuple[float, Item]]:
    """Judged clauses that read like it. Never the same words: that would give away a first opinion."""
    judged = settled_items(workspace).exclude(key=item.key)
    latest = list(judged.order_by("-decided_at").values_list("pk", "sketch")[:REMEMBERED])
    estimates = similarities(stack([item.sketch])[0], stack([sketch for _, sketch in latest]))
    closest = judged.filter(pk__in=[latest[row][0] for row in estimates.argsort()[-COMPARED:]])
    distinct = {other.key: other for other in closest.select_related("document").order_by("decided_at")}
    wanted = features(bare(item.text))
    found = [(cosine(wanted, features(bare(other.text))), other) for other in distinct.values()]
    return sorted((each for each in found if each[0] >= ALIKE), key=lambda each: -each[0])[:PRECEDENTS]
