"""Judgements out of a workspace as records, and records in."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID, uuid5

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils import timezone

from claudette.accounts.access import scoped
from claudette.accounts.audit import record as record_event
from claudette.accounts.models import Workspace
from claudette.documents.models import Clause, Document, text_hash
from claudette.review.answers import Answer, AnswerError
from claudette.review.items import clause_key, new_item
from claudette.review.judging import OUTCOME, log_of, settle
from claudette.review.models import Item, Judgement, Plan
from claudette.review.records import Record, RecordError
from claudette.review.vocabulary import Vocabulary

CHUNK = 500
_NAMESPACE = UUID("5f0c1d0e-6d1b-4a57-9b1e-3c2a8f7d4e60")


@dataclass(frozen=True)
class Imported:
    added: int
    known: int
    unknown_rationales: list[str]  # kept, since they may be retired ones


def export_records(judgements: QuerySet[Judgement]) -> Iterator[Record]:
    for each in judgements.select_related("item__document").order_by("created_at", "pk").iterator(CHUNK):
        item, answer = each.item, Answer.load(each.answer)
        yield Record(
            text=item.text,
            unfair=dict(sorted(answer.unfair.items())),
            fair=answer.fair,
            lead_in=item.lead_in,
            language=item.language,
            document=item.document.name if item.document else item.document_name,
            document_id=item.document_id,
            audit=item.audit,
            kind=each.kind,  # type: ignore[arg-type]
            author=each.author,
            created_at=each.created_at,
            id=each.token,
        )


def import_records(workspace: Workspace, records: dict[int, Record], user: User) -> Imported:
    """All or nothing. What the workspace has already is left alone, so a file can be imported twice."""
    vocabulary = Vocabulary.today(workspace)
    steps: dict[UUID, tuple[Record, Judgement]] = {}
    for line, record in records.items():
        try:
            step = _judgement(workspace, record, vocabulary, user)
        except AnswerError as error:
            raise RecordError(f"Line {line}: {error}") from None
        if steps.setdefault(step.token, (record, step))[0] != record:
            raise RecordError(
                f"Line {line}: an earlier line has the same id. Leave the id empty in new lines."
            )
    fresh, added = list(steps.values()), 0
    with transaction.atomic():
        Plan.objects.update_or_create(workspace=workspace)  # imports and refills take turns on its row
        for first in range(0, len(fresh), CHUNK):
            added += _store(workspace, fresh[first : first + CHUNK])
        record_event(workspace, user, "judgements.imported", added=added)
    named = {key for record, _ in fresh for label in record.unfair.values() for key in label.rationales}
    return Imported(added, len(records) - added, sorted(named - vocabulary.memory.keys()))


def _judgement(workspace: Workspace, record: Record, vocabulary: Vocabulary, user: User) -> Judgement:
    if not record.text.strip():
        raise AnswerError("The text is empty.")
    if both := record.unfair.keys() & set(record.fair or ()):
        raise AnswerError(f"{min(both)} is both fair and unfair. Take it out of one of the two.")
    answer = Answer.complete(record.unfair, record.fair or vocabulary.categories)
    answer.check(vocabulary.categories, vocabulary.memory, retired_too=True)
    when = record.created_at or timezone.now()
    when = timezone.make_aware(when) if timezone.is_naive(when) else when
    if when.year < 1970 or when > timezone.now():
        raise AnswerError("created_at must be a time in the past.")
    return Judgement(
        workspace=workspace,
        token=record.id or uuid5(_NAMESPACE, msgspec.json.encode(record).decode()),
        kind=record.kind,
        source=Judgement.Source.IMPORT,
        answer=answer.dump(),
        author=record.author.strip() or str(user),
        created_at=when,
    )


def _store(workspace: Workspace, steps: Sequence[tuple[Record, Judgement]]) -> int:
    known = scoped(workspace, Judgement).filter(token__in=[step.token for _, step in steps])
    tokens = set(known.values_list("token", flat=True))
    steps = [(record, step) for record, step in steps if step.token not in tokens]
    homes = _homes(workspace, [record for record, _ in steps])
    Document.objects.filter(pk__in=set(filter(None, homes))).update(reviewed=True)

    keys = [clause_key(record.text, record.lead_in) for record, _ in steps]
    existing = scoped(workspace, Item).filter(key__in=keys).select_for_update()
    items = {(item.document_id, item.document_name, item.key): item for item in existing}
    logs: dict[tuple[UUID | None, str, str], list[Judgement]] = defaultdict(list)
    for (record, step), home, key in zip(steps, homes, keys, strict=True):
        name = "" if home else record.document
        if (home, name, key) not in items:
            place = {"workspace": workspace, "document_id": home, "document_name": name}
            items[home, name, key] = new_item(record.text, record.lead_in, language=record.language, **place)
        step.item = items[home, name, key]
        step.item.audit |= record.audit
        logs[home, name, key].append(step)

    for identity, log in logs.items():
        item = items[identity]
        settle(item, sorted([*(log_of(item) if item.pk else []), *log], key=lambda each: each.created_at))
        if item.pk:
            item.save(update_fields=[*OUTCOME, "audit"])
    Item.objects.bulk_create([item for item in items.values() if not item.pk])
    return len(Judgement.objects.bulk_create([step for _, step in steps]))


def _homes(workspace: Workspace, records: Sequence[Record]) -> list[UUID | None]:
    """The document that each record names, or else one with its words: they will be deleted together."""
    named = {record.document_id for record in records if record.document_id}
    present = set(scoped(workspace, Document).filter(pk__in=named).values_list("pk", flat=True))
    hashes = [text_hash(record.text) for record in records]
    copies = scoped(workspace, Clause).filter(text_hash__in=hashes).values("text_hash")
    first = list(copies.annotate(first=Min("pk")).values_list("first", flat=True))
    holders = dict(Clause.objects.filter(pk__in=first).values_list("text_hash", "document"))
    return [
        record.document_id if record.document_id in present else holders.get(words)
        for record, words in zip(records, hashes, strict=True)
    ]
