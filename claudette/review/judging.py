"""Adds to the log of judgements, and works out what the log comes to."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from claudette.accounts.audit import record
from claudette.documents.bulk import batched, update_rows
from claudette.documents.models import Document, IndexedClause
from claudette.documents.reports import lock_workspace
from claudette.review.answers import Answer, agree, merge
from claudette.review.models import Item, Judgement
from claudette.review.verdicts import spread_verdicts

Kind = Judgement.Kind
_WEIGHED = ["key", "document", "challenged_at", "opinions_wanted"]
OUTCOME = ["waiting", "disputed", "verdict", "ruled", "decided_by", "decided_at"]


@transaction.atomic
def judge(
    item: Item,
    user: User,
    answer: Answer | None,
    kind: str = Kind.OPINION,
    source: str = Judgement.Source.QUEUE,
    token: UUID | None = None,
    undoes: Judgement | None = None,
) -> None:
    """Work is never turned away: if the lease has passed to somebody else, there will be two opinions."""
    lock_workspace(item.workspace_id)
    item.refresh_from_db(fields=["key"])  # raises if it has gone meanwhile
    steps = Judgement.objects.filter(workspace=item.workspace_id)
    if token and steps.filter(token=token).exists():
        last = steps.filter(item=item, user=user).standing().order_by("pk").last()
        if last and last.said == answer:
            return
        token = None  # the form was corrected, after its first reply was lost
    step = Judgement(workspace_id=item.workspace_id, item=item, user=user, author=str(user), undoes=undoes)
    step.kind, step.source, step.answer, step.token = kind, source, answer and answer.dump(), token or uuid4()
    Judgement.objects.bulk_create([step], ignore_conflicts=True)
    Item.objects.filter(pk=item.pk, leased_to=user).update(leased_to=None, leased_until=None)
    if answer and item.document_id:
        Document.objects.filter(pk=item.document_id).update(reviewed=True)
    if kind == Kind.RULING:
        record(item.workspace, user, "ruling.made", item.pk)
    if Kind.SKIP not in (kind, undoes and undoes.kind):
        settle_keys(item.workspace_id, [item.key])


def undo(step: Judgement, user: User) -> None:
    judge(step.item, user, None, Kind.UNDO, step.source, undoes=step)


def keys_judged_in(documents: QuerySet[Document]) -> list[str]:
    """Those to settle again once these documents are deleted."""
    return list(
        Item.objects.filter(document__in=documents, decided_at__isnull=False).values_list("key", flat=True)
    )


@transaction.atomic
def settle_keys(workspace_id: int, keys: Collection[str]) -> None:
    """Settles these clauses in every document, since a ruling in one bears on later answers in another."""
    lock_workspace(workspace_id)
    clauses: list[tuple[UUID, int, str]] = []
    owners: set[UUID] = set()
    for some in batched(sorted(set(keys))):
        items = list(Item.objects.filter(workspace=workspace_id, key__in=some).only(*_WEIGHED, *OUTCOME))
        logs = _logs(items)
        marked = {item.key for item in items if _is_marked(item)}
        for item in items:
            _settle(item, logs[item.pk])
        update_rows(Item, OUTCOME, items)
        # Boilerplate is in every document, but calling it fair matters only to those with a finding on it.
        marked |= {item.key for item in items if _is_marked(item)} | {*some} - {item.key for item in items}
        touched = Q(key__in=marked) | Q(findings__isnull=False)
        rows = IndexedClause.objects.filter(touched, workspace=workspace_id, key__in=some)
        clauses += rows.values_list("document", "position", "key")
        owners |= {item.document_id for item in items if item.document_id}
    spread_verdicts(workspace_id, clauses, owners)


def uphold_rulings() -> None:
    """The first release let an answer in one document pass over a ruling in another. Those are disputes."""
    same_clause = Item.objects.filter(workspace=OuterRef("workspace"), key=OuterRef("item__key"))
    passed_over = Exists(same_clause.filter(ruled=False, decided_at__gt=OuterRef("created_at")))
    rulings = Judgement.objects.standing().filter(passed_over, kind=Kind.RULING)
    for workspace_id, key in set(rulings.values_list("workspace", "item__key")):
        settle_keys(workspace_id, [key])


def voices_on(item: Item) -> list[Judgement]:
    return _voices(_logs(Item.objects.filter(workspace=item.workspace_id, key=item.key))[item.pk])


def _is_marked(item: Item) -> bool:
    return item.disputed or bool(Answer.load(item.verdict or {}).marks)


def _logs(items: Iterable[Item]) -> dict[int, list[Judgement]]:
    """Each item's answers, oldest first, among them the ruling or verdict from elsewhere that they met."""
    keys = {item.pk: item.key for item in items}
    answers = Judgement.objects.filter(item__in=keys).answered()
    logs: dict[int, list[Judgement]] = defaultdict(list)
    latest: dict[str, Judgement] = {}
    rulings: dict[str, Judgement] = {}
    ruled: set[int] = set()
    for each in answers.order_by("created_at", "pk"):
        key, log = keys[each.item_id], logs[each.item_id]
        if each.kind == Kind.RULING:
            rulings[key] = each
            ruled.add(each.item_id)
        elif key in rulings and each.item_id not in ruled:
            log.append(rulings[key])
            ruled.add(each.item_id)
        elif each.kind == Kind.REVISION and key in latest and not log:
            log.append(latest[key])
        log.append(each)
        latest[key] = each
    return logs


def _voices(log: Sequence[Judgement]) -> list[Judgement]:
    """The last ruling and what came after it, or else everybody's. A person's later word replaces theirs."""
    last_ruling = max((number for number, each in enumerate(log) if each.kind == Kind.RULING), default=0)
    return list({each.author: each for each in log[last_ruling:]}.values())


def _settle(item: Item, log: Sequence[Judgement]) -> None:
    ruling, voices = [each for each in log if each.kind == Kind.RULING][-1:], _voices(log)
    agreed = agree([Answer.load(each.answer) for each in voices])
    item.disputed = not agreed or bool(log and item.challenged_at and item.challenged_at > log[-1].created_at)
    item.ruled = bool(ruling)
    item.waiting = not ruling and not item.disputed and len(voices) < item.opinions_wanted
    deciding = voices if agreed else ruling  # a ruling stands until an expert has looked again
    item.verdict = merge([Answer.load(each.answer) for each in deciding]).dump() if deciding else None
    item.decided_by = " and ".join(each.author for each in deciding)
    item.decided_at = max((each.created_at for each in deciding), default=None)
