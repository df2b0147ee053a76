"""What reviewers have decided, for those who learn from it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.reading.markers import without_markers
from claudette.review.answers import Answer
from claudette.review.models import Item


@dataclass(frozen=True)
class Settled:
    item_id: int
    key: str  # the same for the same words in any document
    document_id: UUID | None  # None if it was imported without its document
    text: str
    lead_in: str
    language: str
    labels: dict[str, bool]  # a category that is left out was not asked about
    levels: dict[str, int]  # of the true ones
    rationale_ids: tuple[str, ...]
    unexplained: tuple[str, ...]  # true categories in which no rationale fits
    audit: bool
    decided_at: datetime

    @property
    def passage(self) -> str:
        """The clause as the model reads it."""
        return f"{without_markers(self.lead_in)} {without_markers(self.text) or self.text}".strip()


def settled_items(workspace: Workspace) -> QuerySet[Item]:
    return scoped(workspace, Item).filter(decided_at__isnull=False, disputed=False)


def count_confirmed(items: QuerySet[Item]) -> Counter[str]:
    """How many of these settled items are unfair in each category."""
    verdicts = items.values_list("verdict", flat=True).iterator()
    return Counter(category for verdict in verdicts if verdict for category in verdict["unfair"])


def settled_judgements(workspace: Workspace) -> list[Settled]:
    """The latest verdict on each distinct clause, oldest first."""
    audited = set(scoped(workspace, Item).filter(audit=True).values_list("key", flat=True))
    latest = {
        item.key: item for item in settled_items(workspace).defer("sketch").order_by("decided_at", "pk")
    }
    settled = [_settled(item, item.key in audited) for item in latest.values()]
    return sorted(settled, key=lambda each: each.decided_at)


def _settled(item: Item, audit: bool) -> Settled:
    assert item.decided_at
    answer = Answer.load(item.verdict)
    unfair = sorted(answer.unfair.items())  # PostgreSQL keeps JSON keys in an order of its own
    return Settled(
        item_id=item.pk,
        key=item.key,
        document_id=item.document_id,
        text=item.text,
        lead_in=item.lead_in,
        language=item.language,
        labels={category: level > 1 for category, level in answer.levels.items()},
        levels={category: label.level for category, label in unfair},
        rationale_ids=tuple(key for _, label in unfair for key in label.rationales),
        unexplained=tuple(category for category, label in unfair if not label.rationales),
        audit=audit,
        decided_at=item.decided_at,
    )
