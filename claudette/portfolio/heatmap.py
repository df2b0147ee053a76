"""Contracts by categories."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, F, IntegerField, Q, QuerySet, Value
from django.db.models.fields.json import KeyTextTransform, KeyTransform
from django.db.models.functions import Cast, Coalesce, Lower

from claudette.accounts.models import Workspace
from claudette.documents.models import READ, Document
from claudette.portfolio.versions import current_documents

_SHADES = (1, 3, 6)  # the fewest findings of each shade


@dataclass(frozen=True, slots=True)
class Cell:
    category: str
    potentially: int
    clearly: int

    @property
    def total(self) -> int:
        return self.potentially + self.clearly

    @property
    def level(self) -> int:
        return 3 if self.clearly else 2

    @property
    def shade(self) -> int:
        return sum(self.total >= least for least in _SHADES)


@dataclass(frozen=True, slots=True)
class Line:
    document: Document
    cells: list[Cell]  # none for a document that was not read


def contracts(
    workspace: Workspace,
    *,
    words: Iterable[str] = (),
    category: str = "",
    clearly: bool = False,
    sort: str = "",
) -> QuerySet[Document]:
    """`sort` is "name", "date", a category, or nothing for all findings; a leading "-" reverses it."""
    documents = current_documents(workspace).alias(title=Coalesce("version__service__name", "name"))
    for word in words:
        documents = documents.filter(Q(title__icontains=word) | Q(name__icontains=word))
    if category or clearly:
        potential, clear = _counts(category)
        documents = documents.alias(matching=clear if clearly else potential + clear).filter(matching__gt=0)
    key = sort.removeprefix("-")
    if key == "name":
        order = [Lower("title").asc()]
    elif key == "date":
        order = [Coalesce("version__date", "created_at__date").desc(), F("created_at").desc()]
    else:
        potential, clear = _counts(key)
        order = [(potential + clear).desc(), clear.desc()]
    if key != sort:
        for term in order:
            term.reverse_ordering()
    if key not in ("name", "date"):
        # A document that was not wholly read has few findings, and must not rank as the fairest.
        counted = ["analyzed"] if key != sort else READ
        order.insert(0, ExpressionWrapper(Q(status__in=counted), BooleanField()).desc())
    return documents.order_by(*order, "pk")


def lines(documents: Iterable[Document], categories: Iterable[str]) -> list[Line]:
    return [
        Line(
            document,
            [Cell(key, *document.tally.get(key, (0, 0))) for key in categories if document.status in READ],
        )
        for document in documents
    ]


def _counts(category: str) -> tuple[Any, Any]:
    """Expressions for the findings of level 2 and of level 3, in one category or in all."""
    if not category:
        return F("potentially_count"), F("clearly_count")
    potential, clear = (
        Coalesce(Cast(KeyTextTransform(index, KeyTransform(category, "tally")), IntegerField()), Value(0))
        for index in ("0", "1")
    )
    return potential, clear
