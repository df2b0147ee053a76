from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


def name_makers_of_reset_links(apps: Any, schema_editor: Any) -> None:
    """Only the audit log knew them."""
    users, events = apps.get_model("auth.User").objects, apps.get_model("accounts.AuditEvent").objects
    for link in apps.get_model("accounts.Link").objects.filter(purpose="reset"):
        if made := events.filter(action="member.reset_link", target=link.user.username).last():
            link.made_by = users.filter(username=made.actor).first()
            link.save()


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="SentForm",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("led_to", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="link",
            name="made_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.RunPython(name_makers_of_reset_links, migrations.RunPython.noop),
    ]
