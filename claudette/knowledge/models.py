import msgspec
from django.db import models

from claudette.accounts.models import Dated, Workspace
from claudette.leases.models import LeasedJob
from rationales import Rationale


class Revision(Dated):
    """A rationale as somebody left it. Append-only: an id's highest number counts."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False)
    rationale_id = models.CharField(max_length=80)
    number = models.IntegerField()  # 0 is a built-in as shipped, which has no row
    retired = models.BooleanField(default=False)
    category = models.CharField(max_length=60)
    level = models.SmallIntegerField()
    text = models.TextField()
    examples = models.JSONField(default=list)
    author = models.TextField(blank=True)  # whom the wording is credited to
    legal_basis = models.JSONField(default=list)
    counterexamples = models.JSONField(default=list)
    needs = models.JSONField(default=list)
    remedy = models.TextField(blank=True)
    wording = models.TextField(blank=True)
    saved_by = models.CharField(max_length=200)
    note = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workspace", "rationale_id", "number"], name="revision_once")
        ]

    @property
    def rationale(self) -> Rationale:
        return msgspec.convert(vars(self) | {"id": self.rationale_id}, Rationale)


class Sensitivity(models.Model):
    workspace = models.OneToOneField(Workspace, models.CASCADE, primary_key=True)
    high_recall = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "high recall" if self.high_recall else "balanced"


class Trial(LeasedJob):
    """Tries an unsaved change on stored documents. Of their clauses it keeps only the positions."""

    queue = "analysis"
    handler = "claudette.knowledge.previewing.try_change"
    kept_days = 1

    started_by = models.CharField(max_length=200)
    before = models.JSONField()  # both are drafts of a configuration
    after = models.JSONField()
    documents = models.JSONField()  # ids, in the order they are tried
    tried = models.IntegerField(default=0)
    totals = models.JSONField(default=dict)  # kind of difference: how many
    differences = models.JSONField(default=list)  # the first few of each kind


class Grouping(LeasedJob):
    """Sorts the confirmed clauses that no rationale fits into kinds. It keeps only their ids."""

    queue = "analysis"
    handler = "claudette.knowledge.grouping.group_clauses"
    kept_days = 1

    digest = models.CharField(max_length=64)  # of the clauses and the rationales, which decide the result
    clauses = models.JSONField()  # each [review item id, category]
    groups = models.JSONField(default=list)  # each [category, item ids with the most typical first]
