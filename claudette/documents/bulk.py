from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import BooleanField, CharField, Field, IntegerField, Model, TextField

T = TypeVar("T")
M = TypeVar("M", bound=Model)


def batched(values: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    """By default, as many as any database takes in one query."""
    return (values[first : first + size] for first in range(0, len(values), size))


def insert_rows(
    model: type[Model], shared: Mapping[str, Any], names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Inserts plain values without building model instances, which would cost ten times as much.

    `shared` has the fields that are the same in every row.
    """
    fields = _fields(model, [*shared, *names])
    prefix = [
        field.get_db_prep_save(value, connection)
        for field, value in zip(fields, shared.values(), strict=False)
    ]
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row((*prefix, *row))
        else:
            marks = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", [(*prefix, *row) for row in rows])


def insert_objects(model: type[M], new: Iterable[M]) -> None:
    """Several times quicker than `bulk_create`, but it leaves their ids unset."""
    names = [field.name for field in model._meta.concrete_fields if not field.primary_key]
    insert_rows(model, {}, names, _rows(model, names, new))


def update_rows(model: type[M], names: Sequence[str], changed: Iterable[M]) -> None:
    """One prepared statement for them all, where `bulk_update` would build an expression for each value."""
    if rows := _rows(model, [*names, "id"], changed):
        table, quote = model._meta.db_table, connection.ops.quote_name
        values = ", ".join(f"{quote(str(field.column))} = %s" for field in _fields(model, names))
        with connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {quote(table)} SET {values} WHERE id = %s", rows)


def _fields(model: type[Model], names: Iterable[str]) -> list[Field]:
    return [model._meta.get_field(name) for name in names]  # type: ignore[misc]


def _rows(model: type[M], names: Sequence[str], objects: Iterable[M]) -> list[list[Any]]:
    """Their values as the database takes them. Texts and numbers need no preparing."""
    fields = _fields(model, names)
    rows = [[getattr(each, field.attname) for field in fields] for each in objects]
    database = connections[DEFAULT_DB_ALIAS]  # `connection` looks it up anew at each use
    for column, field in enumerate(fields):
        if not isinstance(field, CharField | TextField | IntegerField | BooleanField):
            for row in rows:
                row[column] = field.get_db_prep_save(row[column], database)
    return rows
