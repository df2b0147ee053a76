"""Judgements out of a workspace as records, records in, and on to the documents that they are about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from uuid import UUID, uuid5

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from claudette.accounts.access import scoped
from claudette.accounts.audit import record as record_event
from claudette.accounts.models import Workspace
from claudette.analysis.passages import bare
from claudette.documents.bulk import batched, update_rows
from claudette.documents.models import Document, IndexedClause, StoredReport, text_hash
from claudette.documents.reports import lock_workspace, readable
from claudette.review.answers import Answer, AnswerError, AnswerTerms
from claudette.review.judging import settle_keys
from claudette.review.models import Item, Judgement
from claudette.review.records import ALL, Record, at_line
from rationales import CATEGORIES, FIRST_RELEASE_CATEGORIES

_NAMESPACE = UUID("5f0c1d0e-6d1b-4a57-9b1e-3c2a8f7d4e60")
_LATER_FIELDS = ("set_aside", "list_items", "heading", "document_digest")  # when empty, no part of an id
_PLACE = ["document", "position", "language", "lead_in", "list_items", "heading", "text", "text_hash", "key"]
_SOURCE = ["document_name", "origin", "document_digest"]


@dataclass
class Imported:
    added: int = 0
    edited: int = 0
    known: int = 0
    unasked: bool = False  # whether rows with no `fair` leave categories uncovered
    unknown_rationales: Sequence[str] = ()  # kept, since they may be retired ones


def export_records(judgements: QuerySet[Judgement]) -> Iterator[Record]:
    digest_of = cache(_digest_of)
    for each in judgements.select_related("item__document").order_by("created_at", "pk").iterator(500):
        item, answer = each.item, Answer.load(each.answer)
        yield Record(
            text=item.text,
            unfair=dict(sorted(answer.unfair.items())),
            fair=answer.fair,
            lead_in=item.lead_in,
            language=item.language,
            document=item.document.name if item.document else item.document_name,
            document_id=item.document_id or (UUID(item.origin) if item.origin else None),
            audit=item.audit,
            kind=each.kind,  # type: ignore[arg-type]
            author=each.author,
            created_at=each.created_at,
            id=each.token,
            set_aside=dict(sorted(answer.set_aside.items())),
            list_items=item.list_items,
            heading=item.heading,
            document_digest=digest_of(item.document) if item.document else item.document_digest,
        )


@transaction.atomic
def import_records(workspace: Workspace, records: dict[int, Record], user: User) -> Imported:
    """All or nothing. What the workspace has already is left alone, so a file can be imported twice."""
    lock_workspace(workspace.pk)
    importer = _Importer(workspace, records, user)
    for lines in batched(list(records)):
        importer.store(lines)
    for document, claimed in _claims(workspace):
        importer.keys |= _adopt(document, [item for item in claimed if item.pk and not item.document_id])
    settle_keys(workspace.pk, importer.keys)
    record_event(workspace, user, "judgements.imported", added=importer.result.added + importer.result.edited)
    return importer.result


def adopt(document: Document) -> None:
    """Gives an indexed document the imported judgements that are about it, so they go when it does."""
    homeless = Item.objects.filter(workspace=document.workspace_id, document=None)
    in_it = Q(text_hash__in=document.clauses.values("text_hash")) | Q(key__in=document.clauses.values("key"))
    claimed = homeless.filter(Q(origin=str(document.pk)) | in_it & Q(document_name__in=[document.name, ""]))
    if keys := _adopt(document, list(claimed)):
        settle_keys(document.workspace_id, keys)


def _claims(workspace: Workspace) -> list[tuple[Document, list[Item]]]:
    """What `adopt` would find for each document, all in one pass. Those that an item names by id go first."""
    homeless = scoped(workspace, Item).filter(document=None)
    by_origin, by_words = defaultdict(list), defaultdict(list)
    for item in homeless.defer("sketch", "why", "verdict"):
        by_origin[item.origin].append(item)
        for words in (item.key, item.text_hash):
            by_words[item.document_name, words].append(item)
    names = dict(readable(workspace).order_by("created_at").values_list("pk", "name"))
    claims = {
        pk: {*by_origin.get(str(pk), ())} for pk in sorted(names, key=lambda pk: str(pk) not in by_origin)
    }
    for field in ("key", "text_hash"):
        alike = scoped(workspace, IndexedClause).filter(**{f"{field}__in": homeless.values(field)})
        for pk, words in alike.values_list("document", field).iterator():
            claims[pk].update(by_words.get((names[pk], words), ()), by_words.get(("", words), ()))
    documents = Document.objects.in_bulk([pk for pk in claims if claims[pk]])
    return [(documents[pk], sorted(claims[pk], key=lambda item: item.pk)) for pk in claims if pk in documents]


def _adopt(document: Document, found: list[Item]) -> set[str]:
    if not found:
        return set()
    own_id = str(document.pk)
    digests = ("", _digest_of(document) if any(item.document_digest for item in found) else "")
    found = [item for item in found if item.origin == own_id or item.document_digest in digests]
    if len({item.origin for item in found} - {""}) > 1:  # namesakes that nothing tells apart
        found = [item for item in found if item.origin in ("", own_id)]
    clauses = _clauses_of(document, found)
    own, moved, keys = {item.key: item for item in document.review_items.all()}, set(), set()
    for item in found:
        if item not in clauses and item.origin != own_id:
            continue
        keys.add(item.key)
        if item in clauses:
            item.move_to(clauses[item])
        item.document, item.document_name, item.origin, item.document_digest = document, "", "", ""
        home = own.setdefault(item.key, item)
        if home is not item:
            item.judgements.update(item=home)
            home.audit |= item.audit
            item.delete()
        keys.add(home.key)
        moved.add(home)
    if moved:
        Document.objects.filter(pk=document.pk).update(reviewed=True)
        update_rows(Item, [*_PLACE, *_SOURCE, "audit"], moved)
    return keys


def unused_imports(workspace: Workspace) -> QuerySet[Item]:
    """Those that have no document, and give no stored report a verdict either."""
    return (
        scoped(workspace, Item)
        .filter(document=None)
        .exclude(key__in=scoped(workspace, IndexedClause).values("key"))
    )


def _clauses_of(document: Document, items: Sequence[Item]) -> dict[Item, IndexedClause]:
    """A row may lack a clause's outer lead-ins and its list. That will do if only one clause can be meant."""
    rows = document.clauses.order_by("-position")  # so that the first of several alike is kept
    by_key = {row.key: row for row in rows.filter(key__in={item.key for item in items})}
    found = {item: by_key[item.key] for item in items if item.key in by_key}
    if vague := [item for item in items if not (item in found or item.document_digest or item.list_items)]:
        by_words = defaultdict(list)
        for row in rows:
            by_words[bare(row.text)].append(row)
        for item in vague:
            alike = by_words[bare(item.text)]
            fitting = {row.key: row for row in alike if bare(row.lead_in).endswith(bare(item.lead_in))}
            if len(fitting) == 1:
                (found[item],) = fitting.values()
    return found


def _digest_of(document: Document) -> str:
    stored = StoredReport.objects.filter(pk=document.current_id).first()
    return text_hash(stored.report().text) if stored else ""


class _Importer:
    """Stores records apart from any document."""

    def __init__(self, workspace: Workspace, records: dict[int, Record], user: User) -> None:
        self._workspace, self._records, self._user = workspace, records, user
        self._terms = terms = AnswerTerms.today(workspace)
        self._by_token: dict[UUID, Record] = {}
        self.keys: set[str] = set()
        marks = [pair for record in records.values() for pair in record.marks.items()]
        # A file that lists no fair categories may be older than some. It speaks only for those it must know.
        own = terms.categories.keys() - CATEGORIES.keys()
        self._assumed = {*FIRST_RELEASE_CATEGORIES, *own, *(category for category, _ in marks)}
        unknown = {key for _, each in marks for key in each.rationales} - terms.memory.keys()
        self.result = Imported(unknown_rationales=sorted(unknown))

    def store(self, lines: Sequence[int]) -> None:
        tokens = {line: self._records[line].id or _made_id(self._records[line]) for line in lines}
        judgements = scoped(self._workspace, Judgement)
        known = {
            each.token: each for each in judgements.filter(token__in=tokens.values()).select_related("item")
        }
        steps = []
        for line, token in tokens.items():
            with at_line(line):
                if self._by_token.setdefault(token, self._records[line]) != self._records[line]:
                    raise AnswerError(_("An earlier line has the same id. Leave the id empty in new lines."))
                steps.append(self._step(self._records[line], token, known.get(token)))
        had = judgements.filter(token__in=[step.token for step in steps]).values_list("token", flat=True)
        fresh = {step.token: step for step in steps}
        for token in had:
            del fresh[token]
        edited = sum(step.item_id is not None for step in fresh.values())
        self.result.edited += edited
        self.result.added += len(fresh) - edited
        self.result.known += len(steps) - len(fresh)
        self._save(list(fresh.values()))

    def _step(self, record: Record, token: UUID, known: Judgement | None) -> Judgement:
        if not record.text.strip():
            raise AnswerError(_("The text is empty."))
        if known and bare(record.text) != bare(known.item.text):
            raise AnswerError(
                _("Its id belongs to a judgement of another text. Leave the id empty in new lines.")
            )
        earlier = (known and known.said) or Answer()
        answer = self._answer(record, earlier)
        step = Judgement(workspace=self._workspace, source=Judgement.Source.IMPORT, answer=answer.dump())
        if known and answer != earlier:  # edited since it was exported, which is the importing expert's word
            step.token = uuid5(token, repr(sorted(answer.marks.items())) + repr(answer.fair))
            step.item, step.kind = known.item, Judgement.Kind.RULING
            step.user, step.author = self._user, str(self._user)
            return step
        when = record.created_at or timezone.now()
        when = timezone.make_aware(when) if timezone.is_naive(when) else when
        if when.year < 1970 or when > timezone.now():
            raise AnswerError(_("created_at must be a time in the past."))
        step.token, step.kind, step.created_at = token, record.kind, when
        step.author = record.author.strip() or str(self._user)
        step.user = self._user if step.author == str(self._user) else None
        copied = ("lead_in", "list_items", "heading", "language", "audit", "document_digest")
        fields = {name: getattr(record, name) for name in copied}
        source = {"document_name": record.document.strip(), "origin": str(record.document_id or "")}
        step.item = Item.new(record.text, workspace=self._workspace, **fields, **source)
        return step

    def _answer(self, record: Record, earlier: Answer) -> Answer:
        listed = set(record.fair or ())
        both = record.unfair.keys() & record.set_aside.keys() | (record.marks.keys() & listed) - {
            *earlier.fair
        }
        if both:
            message = _("The category %(category)s is both fair and unfair, or set aside. Give it only once.")
            raise AnswerError(message % {"category": min(both)})
        if ALL in listed:
            listed = listed - {ALL} | self._terms.categories.keys()
        elif not listed and not earlier.decisions:
            listed = self._assumed
            self.result.unasked = bool(self._terms.categories.keys() - listed)
        answer = Answer.complete(record.marks, listed | earlier.decisions.keys())
        self._terms.check(answer, retired_too=True)
        return answer

    def _save(self, steps: list[Judgement]) -> None:
        keys = {step.item.key for step in steps}
        self.keys |= keys
        existing = scoped(self._workspace, Item).filter(document=None, key__in=keys)
        items = {(item.key, item.document_name, item.origin): item for item in existing}
        for step in steps:
            if not (new := step.item).pk:
                step.item = items.setdefault((new.key, new.document_name, new.origin), new)
                step.item.audit |= new.audit
        Item.objects.filter(pk__in=[item.pk for item in existing if item.audit]).update(audit=True)
        Item.objects.bulk_create([item for item in items.values() if not item.pk])
        Judgement.objects.bulk_create(steps)


def _made_id(record: Record) -> UUID:
    fields = {
        name: value
        for name, value in msgspec.to_builtins(record).items()
        if value or name not in _LATER_FIELDS
    }
    return uuid5(_NAMESPACE, msgspec.json.encode(fields).decode())
