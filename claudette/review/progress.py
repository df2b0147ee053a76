"""The figures on the progress page."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count, Q
from django.utils import timezone

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.documents.configuration import current_draft
from claudette.documents.models import Document, Finding
from claudette.review.agreement import krippendorff_alpha
from claudette.review.answers import Answer
from claudette.review.models import Item, Judgement, Twin
from claudette.review.settled import count_confirmed, settled_items


@dataclass(frozen=True)
class CategoryRow:
    name: str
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


class Progress:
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
        self.alpha = krippendorff_alpha(
            [frozenset((name, label.level) for name, label in answer.unfair.items()) for answer in unit]
            for unit in self.units
        )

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
            said = [
                [key in one.unfair for one in unit if key in one.unfair or key in one.fair]
                for unit in self.units
            ]
            rows.append(
                CategoryRow(category.name, confirmed[key], sum(map(any, said)), krippendorff_alpha(said))
            )
        return rows

    def audit(self) -> Audit:
        drawn = settled_items(self._workspace).filter(audit=True, document__isnull=False)
        answers = {
            (d, words): Answer.load(v)
            for d, words, v in drawn.values_list("document", "text_hash", "verdict")
        }
        findings = scoped(self._workspace, Finding).filter(
            clause__workspace=self._workspace, clause__text_hash__in=drawn.values("text_hash")
        )
        flagged = {
            (document, words, category)
            for document, words, category in findings.values_list("document", "clause__text_hash", "category")
            if (document, words) in answers and category in answers[document, words].levels
        }
        unfair = {(*clause, category) for clause, answer in answers.items() for category in answer.unfair}
        return Audit(len(answers), len(flagged), len(unfair), len(flagged & unfair))

    def _independent_answers(self) -> list[list[Answer]]:
        """Only opinions count: whoever saw another's answer, or ruled on it, agrees for other reasons."""
        opinions = self._judgements.filter(kind=Judgement.Kind.OPINION)
        shared = opinions.values("item").annotate(people=Count("author", distinct=True)).filter(people__gt=1)
        rows = opinions.filter(item__in=shared.values("item")).order_by("created_at", "pk")
        by_item: dict[int, dict[str, Answer]] = defaultdict(dict)
        for item, author, answer in rows.values_list("item", "author", "answer"):
            by_item[item][author] = Answer.load(answer)
        return [list(answers.values()) for answers in by_item.values()]
