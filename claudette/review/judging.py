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
    locked = Item.objects.select_for_update().filter(pk=item.pk).first()
    if locked is None:
        return
    step = Judgement(workspace_id=item.workspace_id, item=locked, user=user, author=str(user), **fields)
    step.kind, step.source, step.answer = kind, source, answer and answer.dump()
    Judgement.objects.bulk_create([step], ignore_conflicts=True)
    if locked.leased_to_id == user.pk:
        locked.leased_to = locked.leased_until = None
    settle(locked, list(Judgement.objects.filter(item=locked).answered()))
    locked.save(update_fields=[*OUTCOME, "leased_to", "leased_until"])


def undo(step: Judgement, user: User) -> None:
    judge(step.item, user, None, Judgement.Kind.UNDO, step.source, undoes=step)


def latest_of_each(judgements: Sequence[Judgement]) -> list[Judgement]:
    """A person's later word replaces their earlier one."""
    return list({each.author: each for each in sorted(judgements, key=_time)}.values())


def settle(item: Item, judgements: Sequence[Judgement]) -> None:
    """Sets the item's OUTCOME fields from all its answered judgements."""
    rulings = [each for each in judgements if each.kind == Judgement.Kind.RULING]
    ruling = max(rulings, key=_time, default=None)
    voices = latest_of_each([each for each in judgements if not ruling or _time(each) >= _time(ruling)])
    answers = [Answer.load(each.answer) for each in voices]
    item.disputed = not all(first.agrees_with(second) for first, second in combinations(answers, 2))
    item.waiting = not ruling and len(voices) < item.opinions_wanted
    if item.disputed:
        voices = [ruling] if ruling else []  # it stands until an expert has looked again
    item.verdict = merge([Answer.load(each.answer) for each in voices]).dump() if voices else None
    item.decided_by = " and ".join(each.author for each in voices)
    item.decided_at = max((each.created_at for each in voices), default=None)


def _time(judgement: Judgement) -> tuple[Any, int]:
    return judgement.created_at, judgement.pk
