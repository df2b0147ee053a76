"""PostgreSQL's word index for clause search. SQLite scans instead."""

from typing import Any

from django.db import migrations


def create(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        # A short pending list, because every search scans all of it.
        editor.execute(
            "CREATE INDEX clause_words ON documents_clause "
            "USING gin (to_tsvector('simple', translate(text, '/.@-:<>&~+', '          '))) "
            "WITH (gin_pending_list_limit = 2048)"
        )


def drop(apps: Any, editor: Any) -> None:
    editor.execute("DROP INDEX IF EXISTS clause_words")


class Migration(migrations.Migration):
    dependencies = [("portfolio", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
