from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model

T = TypeVar("T")


def batched(values: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    """By default, as many as any database takes in one query."""
    return (values[first : first + size] for first in range(0, len(values), size))


def insert_rows(
    model: type[Model], shared: Mapping[str, Any], names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Inserts plain values without building model instances, which would cost ten times as much.

    `shared` has the fields that are the same in every row.
    """
    fields: list[Field] = [model._meta.get_field(name) for name in (*shared, *names)]  # type: ignore[misc]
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


def update_rows(model: type[Model], names: Sequence[str], changed: Iterable[Model]) -> None:
    """One prepared statement for them all, where `bulk_update` would build an expression for each value."""
    fields: list[Field] = [model._meta.get_field(name) for name in (*names, "id")]  # type: ignore[misc]
    database = connections[DEFAULT_DB_ALIAS]  # `connection` looks it up anew at each use
    *values, which = (f"{database.ops.quote_name(str(field.column))} = %s" for field in fields)
    table = database.ops.quote_name(model._meta.db_table)
    rows = [
        [field.get_db_prep_save(getattr(each, field.attname), database) for field in fields]
        for each in changed
    ]
    if rows:
        with database.cursor() as cursor:
            cursor.executemany(f"UPDATE {table} SET {', '.join(values)} WHERE {which}", rows)
