"""Hands each clause to one person at a time."""

from contextlib import suppress
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import IntegrityError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from claudette.accounts.access import MemberRequest, scoped
from claudette.accounts.models import Workspace
from claudette.documents.models import IndexedClause
from claudette.review.models import Item, Judgement
from claudette.review.refilling import refill, refill_soon

LEASE = timedelta(minutes=10)
RUNNING_LOW = 20


def next_in_queue(workspace: Workspace, user: User) -> Item | None:
    had = Judgement.objects.filter(item=OuterRef("pk"), user=user).standing()
    waiting = scoped(workspace, Item).filter(~Exists(had), waiting=True).order_by("-urgency", "pk")
    item, left = _lease_first(waiting, user)
    if item is None:
        refill_now(workspace)
        return _lease_first(waiting, user)[0]
    if left < RUNNING_LOW:
        refill_soon(workspace)
    return item


def next_dispute(workspace: Workspace, user: User) -> Item | None:
    skipped = skips(workspace, user, Judgement.Source.DISPUTES).filter(item=OuterRef("pk"))
    disputed = scoped(workspace, Item).filter(~Exists(skipped), disputed=True).order_by("pk")
    return _lease_first(disputed, user)[0]


def refill_now(workspace: Workspace) -> None:
    with suppress(IntegrityError):  # a document was deleted meanwhile; the next refill does without it
        refill(workspace)


def skips(workspace: Workspace, user: User, source: str) -> QuerySet[Judgement]:
    steps = Judgement.objects.filter(workspace=workspace, user=user, source=source).standing()
    return steps.filter(kind=Judgement.Kind.SKIP)


def return_to(item: Item, user: User) -> Item:
    """Swaps whatever the person holds for this item."""
    held = Item.objects.filter(workspace=item.workspace_id, leased_to=user)
    held.update(leased_until=None)
    _lease(Item.objects.filter(pk=item.pk), user)
    return item


def note_reader(request: MemberRequest, **shown: object) -> None:
    """The person sees the verdicts on the clauses that `shown` filters, and so is no longer blind to them."""
    keys = scoped(request.workspace, IndexedClause).filter(**shown).values("key")
    half_judged = scoped(request.workspace, Item).filter(waiting=True, decided_at__isnull=False)
    for item in half_judged.filter(key__in=keys).exclude(seen_by=request.user).only("pk"):
        item.seen_by.add(request.user)


def _lease_first(items: QuerySet[Item], user: User) -> tuple[Item | None, int]:
    """One that the person holds already comes first, so that reloading a page changes nothing."""
    while free := list(_free(items, user).values_list("pk", "leased_to", "leased_until")[:RUNNING_LOW]):
        pk = next((pk for pk, holder, until in free if holder == user.pk and until), free[0][0])
        if _lease(items.filter(pk=pk), user):
            leased = Item.objects.select_related("document__current__configuration").filter(pk=pk)
            return leased.first(), len(free)
    return None, 0


def _lease(items: QuerySet[Item], user: User) -> bool:
    """One conditional update, so of two people who ask at once only one succeeds."""
    return bool(_free(items, user).update(leased_to=user, leased_until=timezone.now() + LEASE))


def _free(items: QuerySet[Item], user: User) -> QuerySet[Item]:
    return items.filter(Q(leased_until=None) | Q(leased_until__lt=timezone.now()) | Q(leased_to=user))
