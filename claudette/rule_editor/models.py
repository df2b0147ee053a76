from django.db import models

from claudette.accounts.models import Dated, Workspace
from claudette.leases.models import LeasedJob


class RulesVersion(Dated):
    """A workspace's rules as somebody saved them. Append-only: the highest number is in force."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False)
    number = models.IntegerField()
    text = models.TextField(blank=True)
    note = models.CharField(max_length=200, blank=True)
    author = models.CharField(max_length=200)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["workspace", "number"], name="rules_version_once")]

    def __str__(self) -> str:
        return str(self.number)


class Drafting(LeasedJob):
    """Asks the operator's language model for rules that say what an expert wrote freely."""

    handler = "claudette.rule_editor.tasks.draft"
    kept_days = 1
    max_attempts = 2
    time_limit = 900

    wording = models.TextField()
    candidates = models.JSONField(default=list)  # each a rule and its formula
