import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_makers"),
        ("documents", "0002_what_stands"),
        ("review", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="item",
            name="imported_item_once",
        ),
        migrations.AddField(
            model_name="item",
            name="document_digest",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="item",
            name="heading",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="item",
            name="list_items",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="item",
            name="origin",
            field=models.CharField(blank=True, max_length=36),
        ),
        migrations.AddField(
            model_name="item",
            name="ruled",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="item",
            name="seen_by",
            field=models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="item",
            name="why",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="signoff",
            name="checked",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="signoff",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="plan",
            name="audit_percent",
            field=models.PositiveSmallIntegerField(
                default=10,
                validators=[django.core.validators.MaxValueValidator(50)],
                verbose_name="Drawn for the audit set (%)",
            ),
        ),
        migrations.AlterField(
            model_name="plan",
            name="double_percent",
            field=models.PositiveSmallIntegerField(
                default=20,
                validators=[django.core.validators.MaxValueValidator(100)],
                verbose_name="Judged by two people (%)",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                condition=models.Q(("document", None)),
                fields=("workspace", "key", "document_name", "origin"),
                name="imported_item_once",
            ),
        ),
    ]
