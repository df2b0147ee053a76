from datetime import timedelta

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from claudette.accounts.models import Dated, Workspace
from claudette.documents.models import Document, WrittenOnce
from claudette.leases.models import LeasedJob


class Service(Dated):
    """Something with terms that change over time. With an address and an interval it is watched."""

    INTERVALS = [(1, _("Every day")), (7, _("Every week")), (30, _("Every 30 days"))]

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="services", db_index=False)
    name = models.CharField(_("name"), max_length=200)
    url = models.URLField(_("address of the terms"), max_length=2000, blank=True)
    check_every_days = models.PositiveSmallIntegerField(
        _("check for changes"), choices=INTERVALS, null=True, blank=True
    )
    followers = models.ManyToManyField(User, through="Follower", related_name="+")
    checked_at = models.DateTimeField(null=True)  # when a check was last queued
    check_error = models.TextField(blank=True)  # why the last check failed, if it did

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "name"], name="service_once")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("portfolio:service", args=[self.pk])

    def follow(self, user: User) -> None:
        """Their alerts will be in the language of the page that they are on."""
        self.followers.add(user, through_defaults={"language": get_language()})


class Follower(models.Model):
    """Somebody who gets a service's alerts by e-mail."""

    service = models.ForeignKey(Service, models.CASCADE)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    language = models.CharField(max_length=15, default="en")

    class Meta:
        db_table = "portfolio_service_followers"
        unique_together = [("service", "user")]


class Version(WrittenOnce):
    """A document as a service's terms on a date. Neither changes once it is filed."""

    service = models.ForeignKey(Service, models.CASCADE, related_name="versions")
    document = models.OneToOneField(Document, models.CASCADE, related_name="version")
    date = models.DateField()
    fetched = models.BooleanField(default=False)  # by a check, so followers are told of it
    announced = models.BooleanField(default=False)
    summary = models.JSONField(default=dict)  # of the comparison with the version before

    class Meta:
        ordering = ["date", "pk"]

    def __str__(self) -> str:
        return f"{self.service}, {self.date}"


class Check(LeasedJob):
    """Fetches a service's terms, and files them if their wording has changed."""

    handler = "claudette.workflows.watching.check"
    failure_handler = "claudette.workflows.watching.give_up_check"
    kept_days = 90

    class Outcome(models.TextChoices):
        UNCHANGED = "unchanged", _("No change")
        NEW_VERSION = "new_version", _("New version")
        FAILED = "failed", _("Failed")

    service = models.ForeignKey(Service, models.CASCADE, related_name="checks")
    outcome = models.CharField(max_length=12, choices=Outcome, blank=True)


class Refresh(LeasedJob):
    """Brings a service's versions to one footing, compares them, and announces what changed."""

    queue = "analysis"
    handler = "claudette.workflows.watching.refresh"
    kept_days = 90
    time_limit = 900

    service = models.ForeignKey(Service, models.CASCADE, related_name="refreshes")


class Mail(LeasedJob):
    """A message to one follower. It holds no contract text, so it may outlive a document."""

    handler = "claudette.workflows.alerts.send"
    kept_days = 90
    max_attempts = 6

    recipient = models.ForeignKey(User, models.CASCADE, related_name="+")
    subject = models.TextField()
    body = models.TextField()

    def retry_delay(self) -> timedelta:
        return timedelta(minutes=4 ** (self.attempts - 1))
