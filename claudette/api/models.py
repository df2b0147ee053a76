import base64
import secrets
import uuid
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from claudette.accounts import audit
from claudette.accounts.models import Dated, Workspace
from claudette.documents.models import Analysis
from claudette.leases.models import LeasedJob


class Scope(models.TextChoices):
    READ = "read", _("read batches, documents, reports and everything else")
    WRITE = "write", _("send documents, cancel batches, give feedback and keep services")
    DELETE = "delete", _("delete documents, batches and services")
    MANAGE = "manage", _("change rationales, models and webhooks")


class ApiKey(Dated):
    """Opens one workspace. Only the key's hash is kept, and its first characters to tell it by."""

    workspace = models.ForeignKey(Workspace, models.CASCADE)
    name = models.CharField(max_length=100)
    prefix = models.CharField(max_length=12)
    digest = models.CharField(max_length=64, unique=True)
    scopes = models.JSONField()
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="api_keys")
    used_at = models.DateTimeField(null=True)  # to the minute
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.name} (key {self.prefix})"

    @transaction.atomic
    def revoke(self, by: User | str) -> None:
        if ApiKey.objects.filter(pk=self.pk, revoked_at=None).update(revoked_at=timezone.now()):
            audit.record(self.workspace, by, "key.revoked", self.prefix)


class Batch(Dated):
    """Documents that were sent together. Its status and counts are worked out from their analyses."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False)
    created_by = models.CharField(max_length=200)
    cancelled = models.BooleanField(default=False)
    finished_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["workspace", "-created_at", "-id"])]

    def __str__(self) -> str:
        return f"batch {self.id.hex[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("api:batch", args=[self.pk])


class BatchItem(models.Model):
    """A document's place in a batch. It outlives the document, so that the counts still add up."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="items", db_index=False)
    position = models.IntegerField()
    custom_id = models.CharField(max_length=255, blank=True)  # if blank, the document's name stands in
    analysis = models.OneToOneField(Analysis, models.SET_NULL, null=True, related_name="item")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "position"], name="batch_item_once")]


class FirstAnswer(models.Model):
    """What came of the first request with an `Idempotency-Key`: ids and counts, never contract text."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False)
    key = models.CharField(max_length=64)  # hashed, as is the request
    request = models.CharField(max_length=64)
    answer = models.TextField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "key"], name="reply_once")]


class Event(models.TextChoices):
    BATCH_COMPLETED = "batch.completed"
    BATCH_CANCELLED = "batch.cancelled"
    FINDINGS_CHANGED = "service.findings_changed"
    CHECK_FAILED = "service.check_failed"


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class Webhook(Dated):
    """An address that is told of a workspace's events."""

    workspace = models.ForeignKey(Workspace, models.CASCADE)
    url = models.URLField(max_length=2000)
    events = models.JSONField()
    secret = models.CharField(max_length=100, default=new_secret)
    active = models.BooleanField(default=True)  # until it answers 410


class Delivery(LeasedJob):
    """One event on its way to one webhook."""

    # The schedule that Standard Webhooks suggests, in seconds.
    PAUSES = (5, 300, 1_800, 7_200, 18_000, 36_000, 50_400, 72_000, 86_400)

    handler = "claudette.api.webhooks.deliver"
    kept_days = 30
    max_attempts = len(PAUSES) + 1

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    message_id = models.UUIDField(default=uuid.uuid4)
    event = models.CharField(max_length=40)
    body = models.TextField()

    def retry_delay(self) -> timedelta:
        return timedelta(seconds=self.PAUSES[self.attempts - 1])
