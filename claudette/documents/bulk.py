from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import Field, Model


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
