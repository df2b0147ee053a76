"""Lists come newest first. A cursor names the last row seen, so rows that come or go shift nothing."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any, Generic, TypeVar

from django.db.models import Q, QuerySet
from ninja import Schema
from pydantic import Field

from claudette.api.schemas import Output

T = TypeVar("T")
_EPOCH = datetime.fromtimestamp(0, UTC)
_TICK = timedelta(microseconds=1)
_CURSOR = "The `next_cursor` of the page before."


class Listing(Output, Generic[T]):
    items: list[T]
    next_cursor: str | None = Field(None, description="Null on the last page.")


class Paging(Schema):
    """For rows with a serial number."""

    limit: int = Field(100, ge=1, le=1_000)
    cursor: str = Field(None, pattern=r"^[0-9]{1,18}$", description=_CURSOR)  # type: ignore[assignment]

    def page(self, rows: QuerySet, show: Callable[[Any], object] = lambda row: row) -> dict[str, Any]:
        found = list(self.rest(rows)[: self.limit + 1])
        shown = found[: self.limit]
        return {
            "items": [show(row) for row in shown],
            "next_cursor": self.cursor_at(shown[-1]) if len(found) > self.limit else None,
        }

    def rest(self, rows: QuerySet) -> QuerySet:
        return (rows.filter(pk__lt=self.cursor) if self.cursor else rows).order_by("-pk")

    def cursor_at(self, row: Any) -> str:
        return str(row.pk)


class DatedPaging(Paging):
    """For rows with a random id."""

    cursor: str = Field(None, pattern=r"^[0-9]{1,17}-[0-9a-f]{32}$", description=_CURSOR)  # type: ignore[assignment]

    def rest(self, rows: QuerySet) -> QuerySet:
        if self.cursor:
            ticks, pk = self.cursor.split("-")
            moment = _EPOCH + int(ticks) * _TICK
            rows = rows.filter(Q(created_at__lt=moment) | Q(pk__lt=pk), created_at__lte=moment)
        return rows.order_by("-created_at", "-pk")

    def cursor_at(self, row: Any) -> str:
        return f"{(row.created_at - _EPOCH) // _TICK}-{row.pk.hex}"
