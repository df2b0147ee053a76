"""Judgements out of a workspace as records, records in, and on to the documents that they are about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter
from uuid import UUID, uuid5

import msgspec
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from claudette.accounts.access import scoped
from claudette.accounts.audit import record as record_event
from claudette.accounts.models import Workspace
from claudette.analysis.passages import bare
from claudette.documents.bulk import batched, insert_objects, update_rows
from claudette.documents.models import Document, IndexedClause, StoredReport, text_hash
from claudette.documents.reports import locked, readable
from claudette.review.answers import Answer, AnswerError, AnswerTerms
from claudette.review.judging import settle_keys
from claudette.review.models import Item, Judgement
from claudette.review.records import ALL, Record, at_line
from rationales import CATEGORIES, FIRST_RELEASE_CATEGORIES

_NAMESPACE = UUID("5f0c1d0e-6d1b-4a57-9b1e-3c2a8f7d4e60")
_LATER_FIELDS = ("set_aside", "list_items", "heading", "document_digest")  # when empty, no part of an id
_PLACE = ["document", "position", "language", "lead_in", "list_items", "heading", "text", "text_hash", "key"]
_COPIED = ("text", "lead_in", "list_items", "heading", "language", "audit")  # between item and record
_identity = attrgetter("key", "document_name", "origin")  # of an item that has no document
_SOURCE = ["document_name", "origin", "document_digest"]


def export_records(judgements: QuerySet[Judgement]) -> Iterator[Record]:
    digest_of = cache(_digest_of)
    for each in judgements.select_related("item__document").order_by("created_at", "pk").iterator(500):
        item, answer = each.item, Answer.load(each.answer)
        yield Record(
            **{name: getattr(item, name) for name in _COPIED},
            unfair=dict(sorted(answer.unfair.items())),
            fair=answer.fair,
            document=item.document.name if item.document else item.document_name,
            document_id=item.document_id or (UUID(item.origin) if item.origin else None),
            kind=each.kind,  # type: ignore[arg-type]
            author=each.author,
            created_at=each.created_at,
            id=each.token,
            set_aside=dict(sorted(answer.set_aside.items())),
            document_digest=digest_of(item.document) if item.document else item.document_digest,
        )


def import_records(workspace: Workspace, records: dict[int, Record], user: User) -> "Import":
    """All or nothing. What the workspace has already is left alone, so a file can be imported twice."""
    imported = Import(workspace, records, user)
    with locked(workspace):
        keys = {key for lines in batched(list(records)) for key in imported.store(lines)}
        for document, claimed in _claims(workspace):
            keys |= _adopt(document, [item for item in claimed if item.pk and not item.document_id])
        settle_keys(workspace.pk, keys)
        record_event(workspace, user, "judgements.imported", added=imported.added + imported.edited)
    return imported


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
    stored = scoped(workspace, IndexedClause).values("key")
    return scoped(workspace, Item).filter(document=None).exclude(key__in=stored)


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


class Import:
    """Stores records apart from any document, and counts them."""

    def __init__(self, workspace: Workspace, records: dict[int, Record], user: User) -> None:
        self._workspace, self._records, self._user = workspace, records, user
        self._terms = terms = AnswerTerms.today(workspace)
        self._by_token: dict[UUID, Record] = {}
        # Made before the workspace is locked, since sketching their words takes long.
        self._items = {line: _item_of(record, workspace) for line, record in records.items()}
        self.added = self.edited = self.known = 0
        self.unasked = False  # whether rows with no `fair` leave categories uncovered
        marks = [pair for record in records.values() for pair in record.marks.items()]
        # A file that lists no fair categories may be older than some. It speaks only for those it must know.
        own = terms.categories.keys() - CATEGORIES.keys()
        self._assumed = {*FIRST_RELEASE_CATEGORIES, *own, *(category for category, _ in marks)}
        named = {key for _, each in marks for key in each.rationales}
        self.unknown_rationales = sorted(named - terms.memory.keys())  # kept, since they may be retired ones

    def store(self, lines: Sequence[int]) -> set[str]:
        """Returns the keys of the clauses that have a new judgement."""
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
                steps.append(self._step(line, token, known.get(token)))
        had = judgements.filter(token__in=[step.token for step in steps]).values_list("token", flat=True)
        fresh = {step.token: step for step in steps}
        for token in had:
            del fresh[token]
        edited = sum(step.item_id is not None for step in fresh.values())
        self.edited += edited
        self.added += len(fresh) - edited
        self.known += len(steps) - len(fresh)
        return self._save(list(fresh.values()))

    def _step(self, line: int, token: UUID, known: Judgement | None) -> Judgement:
        record = self._records[line]
        if not record.text.strip():
            raise AnswerError(_("The text is empty."))
        if known and bare(record.text) != bare(known.item.text):
            raise AnswerError(
                _("Its id belongs to a judgement of another text. Leave the id empty in new lines.")
            )
        earlier = (known and known.said) or Answer()
        answer = self._answer(record, earlier)
        step = Judgement(workspace=self._workspace, source=Judgement.Source.IMPORT, token=token)
        step.answer = answer.dump()
        if known and answer != earlier:  # edited since it was exported, which is the importing expert's word
            step.token = uuid5(token, repr(sorted(answer.marks.items())) + repr(answer.fair))
            step.item, step.kind = known.item, Judgement.Kind.RULING
            step.user, step.author = self._user, str(self._user)
            return step
        when = record.created_at or timezone.now()
        when = timezone.make_aware(when) if timezone.is_naive(when) else when
        if when.year < 1970 or when > timezone.now():
            raise AnswerError(_("created_at must be a time in the past."))
        step.item, step.kind, step.created_at = self._items[line], record.kind, when
        step.author = record.author.strip() or str(self._user)
        step.user = self._user if step.author == str(self._user) else None
        return step

    def _answer(self, record: Record, earlier: Answer) -> Answer:
        listed = set(record.fair or ())
        also_fair = (record.marks.keys() & listed) - {*earlier.fair}
        both = also_fair | (record.unfair.keys() & record.set_aside.keys())
        if both:
            message = _("The category %(category)s is both fair and unfair, or set aside. Give it only once.")
            raise AnswerError(message % {"category": min(both)})
        if ALL in listed:
            listed = listed - {ALL} | self._terms.categories.keys()
        elif not listed and not earlier.decisions:
            listed = self._assumed
            self.unasked = bool(self._terms.categories.keys() - listed)
        answer = Answer.complete(record.marks, listed | earlier.decisions.keys())
        self._terms.check(answer, retired_too=True)
        return answer

    def _save(self, steps: list[Judgement]) -> set[str]:
        keys = {step.item.key for step in steps}
        homeless = scoped(self._workspace, Item).filter(document=None, key__in=keys)
        items = {_identity(item): item for item in homeless.all()}
        for step in steps:
            if not (new := step.item).pk:
                step.item = items.setdefault(_identity(new), new)
                step.item.audit |= new.audit
        update_rows(Item, ["audit"], [item for item in items.values() if item.pk and item.audit])
        insert_objects(Item, [item for item in items.values() if not item.pk])
        for row in homeless.values_list("id", "key", "document_name", "origin", named=True):
            items[_identity(row)].pk = row.id
        for step in steps:
            step.item_id = step.item.pk
        insert_objects(Judgement, steps)
        return keys


def _item_of(record: Record, workspace: Workspace) -> Item:
    fields = {name: getattr(record, name) for name in (*_COPIED, "document_digest")}
    source = {"document_name": record.document.strip(), "origin": str(record.document_id or "")}
    return Item.new(workspace_id=workspace.pk, **fields, **source)


def _made_id(record: Record) -> UUID:
    fields = {
        name: value
        for name, value in msgspec.to_builtins(record).items()
        if value or name not in _LATER_FIELDS
    }
    return uuid5(_NAMESPACE, msgspec.json.encode(fields).decode())
