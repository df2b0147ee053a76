"""Clauses already judged that read like the one in hand."""

from dataclasses import dataclass

from claudette.accounts.models import Workspace
from claudette.review.items import bare
from claudette.review.likeness import cosine, features, similarities, stack
from claudette.review.models import Item
from claudette.review.refilling import REMEMBERED
from claudette.review.settled import settled_items

SHOWN, COMPARED = 3, 40
ALIKE = 0.25


@dataclass(frozen=True)
class Precedent:
    item: Item
    percent: int


def precedents(workspace: Workspace, item: Item) -> list[Precedent]:
    """Never the same words: that would tell a second annotator what the first one said."""
    judged = settled_items(workspace).exclude(key=item.key)
    latest = list(judged.order_by("-decided_at").values_list("pk", "sketch")[:REMEMBERED])
    estimates = similarities(stack([item.sketch])[0], stack([sketch for _, sketch in latest]))
    closest = judged.filter(pk__in=[latest[row][0] for row in estimates.argsort()[-COMPARED:]])
    wanted = features(bare(item.text))
    distinct = {other.key: other for other in closest.select_related("document").order_by("decided_at")}
    found = [
        Precedent(other, round(100 * likeness))
        for other in distinct.values()
        if (likeness := cosine(wanted, features(bare(other.text)))) >= ALIKE
    ]
    return sorted(found, key=lambda each: -each.percent)[:SHOWN]
