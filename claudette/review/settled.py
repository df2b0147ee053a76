"""What reviewers have decided, for those who learn from it."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import QuerySet

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.review.answers import FAIR, Answer
from claudette.review.models import Item


@dataclass(frozen=True)
class Settled:
    item: Item
    answer: Answer
    audit: bool  # in any document

    @property
    def labels(self) -> dict[str, bool]:
        """Whether it is a term of each kind that was asked about. One that was set aside is."""
        return {category: decision != FAIR for category, decision in self.answer.decisions.items()}

    @property
    def rationale_ids(self) -> tuple[str, ...]:
        return tuple(key for each in self.answer.marks.values() for key in each.rationales)

    @property
    def unexplained(self) -> tuple[str, ...]:
        """The categories in which it is unfair and no rationale fits."""
        return tuple(sorted(name for name, label in self.answer.unfair.items() if not label.rationales))


def settled_items(workspace: Workspace) -> QuerySet[Item]:
    """A clause that is disputed in any document is settled in none."""
    items = scoped(workspace, Item)
    return items.filter(decided_at__isnull=False).exclude(key__in=items.filter(disputed=True).values("key"))


def count_confirmed(items: QuerySet[Item]) -> Counter[str]:
    """How many of these settled items are unfair in each category."""
    verdicts = items.values_list("verdict", flat=True).iterator()
    return Counter(category for verdict in verdicts if verdict for category in verdict["unfair"])


def settled_judgements(workspace: Workspace) -> list[Settled]:
    """The latest ruling, or else verdict, on each distinct clause, oldest first."""
    audited = set(scoped(workspace, Item).filter(audit=True).values_list("key", flat=True))
    items = list(settled_items(workspace).defer("sketch").order_by("decided_at", "pk"))
    last = {item.key: item for item in sorted(items, key=lambda item: item.ruled)}
    return [
        Settled(item, Answer.load(item.verdict), item.key in audited)
        for item in items
        if last[item.key] is item
    ]
