"""Renames three models in Python only: their tables keep their names."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("documents", "0003_renaming"),
        # These two use the old names.
        ("learning", "0001_initial"),
        ("review", "0003_new_keys"),
    ]
    operations = [
        migrations.AlterModelTable("clause", "documents_clause"),
        migrations.AlterModelTable("finding", "documents_finding"),
        migrations.AlterModelTable("modelfile", "documents_modelfile"),
        migrations.RenameModel("Clause", "IndexedClause"),
        migrations.RenameModel("Finding", "IndexedFinding"),
        migrations.RenameModel("ModelFile", "StoredModel"),
    ]
