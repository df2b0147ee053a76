"""Rereadings become ordinary analyses, and the word index takes sentences of any length."""

from typing import Any

from django.db import migrations
from django.utils import timezone


def move_rereadings(apps: Any, editor: Any) -> None:
    Analysis, StoredReport = (apps.get_model("documents", name) for name in ("Analysis", "StoredReport"))
    configurations = apps.get_model("documents", "Configuration").objects
    rereadings = apps.get_model("portfolio", "Rereading").objects.select_related("version__document")
    for rereading in rereadings.iterator(chunk_size=20):
        document = rereading.version.document
        release, _, digest = rereading.footing.rpartition(" ")
        analysis = Analysis.objects.create(
            workspace_id=document.workspace_id,
            document=document,
            configuration=configurations.get(workspace=document.workspace_id, digest=digest),
            state="done",
            finished_at=timezone.now(),
            outcome=document.status,
            release=release,
            for_comparison=True,
        )
        StoredReport.objects.create(analysis=analysis, packed=rereading.packed)
    if editor.connection.vendor == "postgresql":
        editor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # or the tables cannot be altered in this transaction


def index_words(apps: Any, editor: Any) -> None:
    """A tsvector holds 1 MB. Longer sentences have an index of their own, and are scanned."""
    if editor.connection.vendor == "postgresql":
        editor.execute("DROP INDEX IF EXISTS clause_words")
        editor.execute(
            "CREATE INDEX clause_words ON documents_clause "
            "USING gin (to_tsvector('simple', translate(left(text, 50000), '/.@-:<>&~+', '          '))) "
            "WITH (gin_pending_list_limit = 2048)"
        )
        editor.execute(
            "CREATE INDEX IF NOT EXISTS clause_overlong ON documents_clause (id) "
            "WHERE octet_length(text) > 50000"
        )


class Migration(migrations.Migration):
    dependencies = [("portfolio", "0002_word_index"), ("documents", "0002_what_stands")]
    operations = [
        migrations.RunPython(move_rereadings, migrations.RunPython.noop),
        migrations.DeleteModel("Rereading"),
        migrations.RunPython(index_words, migrations.RunPython.noop),
    ]
