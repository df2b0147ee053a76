"""Contracts by categories, and where one contract stands among the others."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Any

from django.db.models import BooleanField, Count, ExpressionWrapper, F, IntegerField, Q, QuerySet, Value
from django.db.models.fields.json import KeyTextTransform, KeyTransform
from django.db.models.functions import Cast, Coalesce, Lower
from django.utils.translation import gettext as _

from claudette.accounts.models import Workspace
from claudette.analysis.exports.account import by_heading
from claudette.documents.models import READ, Document, named
from claudette.documents.views.guard import reader_language
from claudette.portfolio.models import Version
from claudette.portfolio.versions import current_documents

HEADING = "heading:"  # with a group's id, it stands wherever a category's id may
_SHADES = (1, 3, 6)  # the fewest findings of each shade


@dataclass(frozen=True, slots=True)
class Topic:
    """A category, or a heading with the categories under it."""

    key: str
    name: str
    categories: list[str]
    parts: Sequence["Topic"] = ()


def topics(categories: Iterable[str]) -> list[Topic]:
    """The headings, in the reader's language."""
    headings = []
    for name, under in by_heading(categories, reader_language()):
        parts = [Topic(each.id, each.name, [each.id]) for each in under]
        headings.append(Topic(HEADING + under[0].group, name, [part.key for part in parts], parts))
    return headings


def topic_named(key: str, headings: list[Topic]) -> Topic | None:
    return next((topic for topic in _in_order(headings) if topic.key == key), None)


def _in_order(headings: list[Topic]) -> list[Topic]:
    return [topic for heading in headings for topic in (heading, *heading.parts)]


@dataclass(frozen=True, slots=True)
class Cell:
    topic: Topic
    potentially: int
    clearly: int
    complete: bool  # the whole text was checked for every category in it

    @classmethod
    def of(cls, document: Document, topic: Topic) -> "Cell":
        counts = [document.tally.get(key, (0, 0)) for key in topic.categories]
        complete = document.status == "analyzed" and {*topic.categories} <= {*document.checked}
        return cls(topic, sum(each[0] for each in counts), sum(each[1] for each in counts), complete)

    @property
    def total(self) -> int:
        return self.potentially + self.clearly

    @property
    def level(self) -> int:
        return 3 if self.clearly else 2

    @property
    def shade(self) -> int:
        return sum(self.total >= least for least in _SHADES)


def checked_for(workspace: Workspace, categories: Iterable[str]) -> Q:
    """SQLite cannot look into a JSON list, but a workspace has only a few different ones."""
    lists, wanted = workspace.documents.values_list("checked", flat=True).distinct(), set(categories)
    enough = [each for each in lists if wanted.issubset(each)] or [sorted(wanted)]
    return Q(*(Q(checked=each) for each in enough), _connector="OR")


def contracts(
    workspace: Workspace, words: Iterable[str], having: Topic | None, clearly: bool, sort: str, ranked: Topic
) -> QuerySet[Document]:
    """`sort` is "name" or "date", or else goes by the findings in `ranked`; a leading "-" reverses it."""
    documents = current_documents(workspace).alias(title=Coalesce("version__service__name", "name"))
    documents = documents.filter(named(words, "title", "name"))
    if having or clearly:
        potential, clear = _counts(having.categories if having else ())
        documents = documents.alias(matching=clear if clearly else potential + clear).filter(matching__gt=0)
    key = sort.removeprefix("-")
    if key == "name":
        order = [Lower("title").asc()]
    elif key == "date":
        order = [Coalesce("version__date", "created_at__date").desc(), F("created_at").desc()]
    else:
        potential, clear = _counts(ranked.categories if key else ())
        order = [(potential + clear).desc(), clear.desc()]
    if key != sort:
        for term in order:
            term.reverse_ordering()
    if key not in ("name", "date"):
        # What was not wholly read or checked has few findings, and must not rank as the fairest.
        counted = Q(status__in=READ)
        if key != sort:
            counted = Q(checked_for(workspace, ranked.categories), status="analyzed")
        order.insert(0, ExpressionWrapper(counted, BooleanField()).desc())
    return documents.order_by(*order, "pk")


@dataclass(frozen=True, slots=True)
class Place:
    """One count of a contract's, against the same count in the others."""

    own: int
    others: list[int]

    @property
    def median(self) -> int:
        return median_low(self.others)

    @property
    def fewer(self) -> int:
        return sum(count < self.own for count in self.others)

    @property
    def with_any(self) -> int:
        return sum(count > 0 for count in self.others)


def peers(document: Document) -> QuerySet[Document]:
    """Other services' current contracts, if all their text was checked for the same categories."""
    if document.status != Document.Status.ANALYZED:
        return Document.objects.none()
    own_versions = Version.objects.filter(service__versions__document=document).values("document")
    others = current_documents(document.workspace).filter(status=document.status, checked=document.checked)
    return others.exclude(pk=document.pk).exclude(pk__in=own_versions)


def rank(document: Document) -> dict[str, int]:
    """How many `others` there are, and how many of them have `more` findings."""
    more = Q(total__gt=document.potentially_count + document.clearly_count)
    counted = peers(document).annotate(total=F("potentially_count") + F("clearly_count"))
    return counted.aggregate(others=Count("pk"), more=Count("pk", filter=more))


def places(document: Document, headings: list[Topic]) -> list[tuple[Topic, Place | None]]:
    """In all, and then by heading and category. There is none where the document was not checked."""
    others = list(peers(document).values_list("potentially_count", "clearly_count", "tally"))
    if not others:
        return []
    potentially, clearly, tallies = zip(
        (document.potentially_count, document.clearly_count, document.tally), *others, strict=True
    )
    counts = {key: [sum(tally.get(key, ())) for tally in tallies] for key in document.checked}

    def place(*columns: Sequence[int]) -> Place | None:
        totals = [sum(row) for row in zip(*columns, strict=True)]
        return Place(totals[0], totals[1:]) if totals else None

    return [
        (Topic("", _("All findings"), []), place(potentially, clearly)),
        (Topic("", _("Clearly unfair"), []), place(clearly)),
        *((t, place(*(counts[key] for key in t.categories if key in counts))) for t in _in_order(headings)),
    ]


def _counts(categories: Sequence[str]) -> tuple[Any, Any]:
    """Expressions for the findings of level 2 and of level 3, in these categories or in all."""
    if not categories:
        return F("potentially_count"), F("clearly_count")

    def total(index: str) -> Any:
        counts = (
            Cast(KeyTextTransform(index, KeyTransform(key, "tally")), IntegerField()) for key in categories
        )
        return sum((Coalesce(count, Value(0)) for count in counts), Value(0))

    return total("0"), total("1")
