"""The table of followers gets a model of its own, and each follower a language."""

from django.conf import settings
from django.db import migrations, models

USER = settings.AUTH_USER_MODEL


class Migration(migrations.Migration):
    dependencies = [("portfolio", "0003_one_store_of_reports")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    "Follower",
                    [
                        (
                            "id",
                            models.BigAutoField("ID", auto_created=True, primary_key=True, serialize=False),
                        ),
                        ("service", models.ForeignKey("portfolio.Service", models.CASCADE)),
                        ("user", models.ForeignKey(USER, models.CASCADE, related_name="+")),
                    ],
                    {"db_table": "portfolio_service_followers", "unique_together": {("service", "user")}},
                ),
                migrations.AlterField(
                    "service",
                    "followers",
                    models.ManyToManyField(USER, through="portfolio.Follower", related_name="+"),
                ),
            ]
        ),
        migrations.AddField("follower", "language", models.CharField(default="en", max_length=15)),
    ]
