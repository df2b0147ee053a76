import msgspec
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from claudette.accounts.models import Dated, Workspace
from claudette.documents.models import Preferences, StoredModel
from claudette.learning.comparison import ModelComparison
from claudette.learning.families import FAMILIES
from claudette.leases.models import LeasedJob

MIN_JUDGEMENTS = 10


class TrainingRun(LeasedJob):
    """One snapshot of the judgements, the model trained from it, and how that compares with the live one."""

    queue = "training"
    handler = "claudette.learning.training.train"
    max_attempts = 2
    time_limit = 3600

    family = models.CharField(max_length=20)
    number = models.IntegerField()  # of the version, within its family; 0 is the shipped model
    started_by = models.CharField(max_length=200)
    snapshot = models.JSONField()  # a list of `snapshots.JudgedClause`, which hold no contract text
    last_judgement = models.BigIntegerField()  # those with higher ids are new to this run
    base = models.CharField(max_length=100, blank=True)  # the id of the shipped model that it corrects
    carries = models.IntegerField(default=0)  # the version of an earlier base whose snapshot it takes over
    stage = models.CharField(max_length=100, blank=True)
    progress = models.FloatField(default=0)

    model_file = models.OneToOneField(StoredModel, models.SET_NULL, null=True, related_name="+")
    model_id = models.CharField(max_length=100, blank=True)
    trained_on = models.IntegerField(default=0)
    compared_with = models.IntegerField(default=0)  # the number of the version that was live
    results = models.JSONField(null=True)
    live: bool  # only as `versions` lists it

    class Meta(LeasedJob.Meta):
        constraints = [models.UniqueConstraint(fields=["workspace", "family", "number"], name="version_once")]

    def get_absolute_url(self) -> str:
        return reverse("learning:run", args=[self.family, self.number])

    @property
    def outdated(self) -> bool:
        """Made from an earlier shipped model, so that it would miss what today's finds."""
        return self.base != FAMILIES[self.family].shipped_id

    @property
    def comparison(self) -> ModelComparison | None:
        return msgspec.convert(self.results, ModelComparison) if self.results else None

    @property
    def verdict(self) -> str:
        return comparison.verdict.kind if (comparison := self.comparison) else ""

    @property
    def languages(self) -> tuple[str, ...]:
        return FAMILIES[self.family].languages


class Promotion(Dated):
    """Append-only: a family's latest names its live model."""

    workspace = models.ForeignKey(Workspace, models.CASCADE)
    family = models.CharField(max_length=20)
    run = models.ForeignKey(TrainingRun, models.CASCADE, null=True)  # None is the shipped model
    by = models.CharField(max_length=200)


class Automation(Preferences):
    threshold = models.IntegerField(
        _("Retrain after this many new judgements"),
        null=True,
        blank=True,
        validators=[MinValueValidator(MIN_JUDGEMENTS), MaxValueValidator(100_000)],
        help_text=_("Leave it empty to retrain only by the button."),
    )
    promote = models.BooleanField(_("Make a clearly better version live by itself"), default=False)
