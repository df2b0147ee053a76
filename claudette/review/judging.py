"""Adds to the log of judgements, and works out what an item's log comes to."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from claudette.documents.models import Document
from claudette.review.answers import Answer, merge
from claudette.review.models import Item, Judgement

OUTCOME = ["waiting", "disputed", "verdict", "decided_by", "decided_at"]


@transaction.atomic
def judge(
    item: Item,
    user: User,
    answer: Answer | None,
    kind: str = Judgement.Kind.OPINION,
    source: str = Judgement.Source.QUEUE,
    **fields: Any,
) -> None:
    """Work is never turned away: if the lease has passed to somebody else, there will be two opinions."""
    if answer and item.document_id:
        # Before the item is locked, because a worker that stores a report also locks in this order.
        Document.objects.filter(pk=item.document_id, reviewed=False).update(reviewed=True)
    locked = Item.objects.select_for_update().get(pk=item.pk)
    step = Judgement(workspace_id=item.workspace_id, item=locked, user=user, author=str(user), **fields)
    step.kind, step.source, step.answer = kind, source, answer and answer.dump()
    Judgement.objects.bulk_create([step], ignore_conflicts=True)
    if locked.leased_to_id == user.pk:
        locked.leased_to = locked.leased_until = None
    settle(locked, log_of(locked))
    locked.save(update_fields=[*OUTCOME, "leased_to", "leased_until"])


def undo(step: Judgement, user: User) -> None:
    judge(step.item, user, None, Judgement.Kind.UNDO, step.source, undoes=step)


def latest_of_each(judgements: Sequence[Judgement]) -> list[Judgement]:
    """A person's later word replaces their earlier one."""
    return list({each.author: each for each in judgements}.values())


def log_of(item: Item) -> list[Judgement]:
    return list(Judgement.objects.filter(item=item).answered().order_by("created_at", "pk"))


def voices_in(log: Sequence[Judgement]) -> list[Judgement]:
    """The judgements that count: the last ruling and what came after it, or else everybody's."""
    rulings = [number for number, each in enumerate(log) if each.kind == Judgement.Kind.RULING]
    return latest_of_each(log[max(rulings, default=0) :])


def settle(item: Item, log: Sequence[Judgement]) -> None:
    """Sets the item's OUTCOME fields from all its answered judgements, oldest first."""
    ruling = [each for each in log if each.kind == Judgement.Kind.RULING][-1:]
    voices = voices_in(log)
    answers = [Answer.load(each.answer) for each in voices]
    agreed = all(first.agrees_with(second) for first, second in combinations(answers, 2))
    item.disputed = not agreed or bool(log and item.challenged_at and item.challenged_at > log[-1].created_at)
    item.waiting = not ruling and not item.disputed and len(voices) < item.opinions_wanted
    deciding = voices if agreed else ruling  # a ruling stands until an expert has looked again
    item.verdict = merge([Answer.load(each.answer) for each in deciding]).dump() if deciding else None
    item.decided_by = " and ".join(each.author for each in deciding)
    item.decided_at = max((each.created_at for each in deciding), default=None)
