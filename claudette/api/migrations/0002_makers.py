from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def name_makers_of_keys(apps: Any, schema_editor: Any) -> None:
    """Only the audit log knew them."""
    users, events = apps.get_model("auth.User").objects, apps.get_model("accounts.AuditEvent").objects
    for key in apps.get_model("api.ApiKey").objects.all():
        if made := events.filter(workspace=key.workspace_id, action="key.created", target=key.prefix).first():
            key.created_by = users.filter(username=made.actor).first()
            key.save()


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("api", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="apikey",
            name="created_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="api_keys",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.RenameModel("Item", "BatchItem"),
        migrations.RenameModel("Reply", "FirstAnswer"),
        migrations.RunPython(name_makers_of_keys, migrations.RunPython.noop),
    ]
