"""The figures on the progress page."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count, Q
from django.utils import timezone

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.documents.configuration import current_draft
from claudette.documents.models import Document, IndexedFinding
from claudette.review.answers import FAIR, Answer
from claudette.review.models import Item, Judgement, Twin
from claudette.review.settled import count_confirmed, settled_items
from rationales import Category


@dataclass(frozen=True)
class CategoryRow:
    category: Category
    confirmed: int
    contested: int  # of the clauses that two people judged, those that either put in this category
    alpha: float | None


@dataclass(frozen=True)
class Audit:
    """Today's reports against the verdicts on randomly drawn clauses, counted in findings."""

    clauses: int
    flagged: int
    unfair: int
    both: int


class ReviewProgress:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._judgements = Judgement.objects.filter(workspace=workspace).answered()
        self.counts = scoped(workspace, Item).aggregate(
            settled=Count("pk", Q(decided_at__isnull=False, disputed=False)),
            second=Count("pk", Q(decided_at__isnull=False, waiting=True)),
            disputes=Count("pk", Q(disputed=True)),
        )
        self.twins = scoped(workspace, Twin).values("text_hash").distinct().count()
        self.clauses = sum(scoped(workspace, Document).values_list("clause_count", flat=True))
        self.units = self._independent_answers()
        self.alpha = krippendorff_alpha(map(_comparable, self.units))

    def people(self) -> list[Any]:
        week = Q(created_at__gt=timezone.now() - timedelta(days=7))
        people = self._judgements.values("author").annotate(
            total=Count("item", distinct=True), week=Count("item", week, distinct=True)
        )
        return list(people.order_by("-total", "author"))

    def categories(self) -> list[CategoryRow]:
        confirmed = count_confirmed(settled_items(self._workspace))
        rows = []
        for key, category in current_draft(self._workspace).categories().items():
            said = [[one[key] != FAIR for one in unit if key in one] for unit in self.units]
            contested = sum(len(values) > 1 and any(values) for values in said)
            rows.append(CategoryRow(category, confirmed[key], contested, krippendorff_alpha(said)))
        return rows

    def audit(self) -> Audit:
        drawn = settled_items(self._workspace).filter(audit=True, document__isnull=False)
        rows = drawn.values_list("document", "key", "verdict")
        answers = {(document, key): Answer.load(verdict) for document, key, verdict in rows}
        findings = scoped(self._workspace, IndexedFinding).filter(
            level__gt=0, clause__workspace=self._workspace, clause__key__in=drawn.values("key")
        )
        asked = {(*clause, category) for clause, answer in answers.items() for category in answer.decisions}
        flagged = asked.intersection(findings.values_list("document", "clause__key", "category"))
        unfair = {(*clause, category) for clause, answer in answers.items() for category in answer.unfair}
        return Audit(len(answers), len(flagged), len(unfair), len(flagged & unfair))

    def _independent_answers(self) -> list[list[dict[str, str]]]:
        """Only opinions count: whoever saw another's answer, or ruled on it, agrees for other reasons."""
        opinions = self._judgements.filter(kind=Judgement.Kind.OPINION)
        shared = opinions.values("item").annotate(people=Count("author", distinct=True)).filter(people__gt=1)
        rows = opinions.filter(item__in=shared.values("item")).order_by("created_at", "pk")
        by_item: dict[int, dict[str, dict[str, str]]] = defaultdict(dict)
        for item, author, answer in rows.values_list("item", "author", "answer"):
            by_item[item][author] = Answer.load(answer).decisions
        return [list(answers.values()) for answers in by_item.values()]


def _comparable(unit: Sequence[dict[str, str]]) -> list[Hashable]:
    """Whole answers, as far as all of them cover the same categories."""
    shared = set(unit[0]).intersection(*unit)
    return [frozenset((key, one[key]) for key in shared if one[key] != FAIR) for one in unit]


def krippendorff_alpha(units: Iterable[Sequence[Hashable]]) -> float | None:
    """For nominal values; a unit is what several people said of one thing.

    1 is full agreement and 0 is chance. None if every value is the same, for then chance agrees too.
    """
    totals: Counter[Hashable] = Counter()
    observed = 0.0
    for values in units:
        if len(values) > 1:
            totals.update(values)
            observed += _unlike_pairs(Counter(values)) / (len(values) - 1)
    expected = _unlike_pairs(totals)
    return 1 - observed * (totals.total() - 1) / expected if expected else None


def _unlike_pairs(counts: Counter[Hashable]) -> int:
    return counts.total() ** 2 - sum(count**2 for count in counts.values())
