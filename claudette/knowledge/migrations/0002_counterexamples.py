from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("knowledge", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="counterexamples",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="revision",
            name="needs",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="revision",
            name="remedy",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="revision",
            name="wording",
            field=models.TextField(blank=True),
        ),
    ]
