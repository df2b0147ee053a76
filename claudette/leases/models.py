from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar, Self

from django.conf import settings
from django.db import models, transaction
from django.utils import timezone

from claudette.accounts.models import Dated, Workspace
from claudette.leases.waking import wake

QUEUES = ("analysis", "background", "training")
PARKED = datetime(9000, 1, 1, tzinfo=UTC)  # the `due_at` of a job that waits for a download


class LeaseLostError(Exception):
    """The job was cancelled, deleted or given to another worker, so this worker may not write."""


class JobFailedError(Exception):
    """Raised by a handler when another try cannot help. Users see the message."""


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNDER_WAY = (State.QUEUED, State.RUNNING)


class Priority(models.IntegerChoices):
    BULK = 0
    INTERACTIVE = 1  # somebody is looking at a page


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


class LeasedJob(Dated):
    """Work for a worker. Saving a new row queues it; the worker calls `handler(job)`."""

    queue: ClassVar[str] = "background"
    handler: ClassVar[str]  # a dotted path, so that only workers import it
    failure_handler: ClassVar[str] = ""  # likewise; gets the job and a ReadError's code as the job fails
    max_attempts: ClassVar[int] = 3
    time_limit: ClassVar[float] = 300  # seconds without progress, after which the worker is restarted
    kept_days: ClassVar[int] = 0  # after it has ended; 0 is for as long as what it belongs to

    workspace = models.ForeignKey(Workspace, models.CASCADE)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    priority = models.SmallIntegerField(choices=Priority, default=Priority.INTERACTIVE)
    attempts = models.SmallIntegerField(default=0)
    error = models.TextField(blank=True)
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True, default=timezone.now)  # null while it waits for another job
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["state", "priority", "workspace", "id"])]

    def save(self, *args: Any, **kwargs: Any) -> None:
        adding = self._state.adding
        super().save(*args, **kwargs)
        if adding:
            wake(self.queue)

    @property
    def pending(self) -> bool:
        return self.state in UNDER_WAY

    @classmethod
    def due(cls) -> models.QuerySet[Self]:
        return cls.objects.filter(state=State.QUEUED, due_at__lte=timezone.now())

    def held(self) -> models.QuerySet[Self]:
        """This job and any that its handler claimed under the same lease, while they run."""
        return type(self).objects.filter(lease=self.lease, state=State.RUNNING)

    def write(self, **fields: Any) -> None:
        """Updates this row, if the lease still holds."""
        if not self.held().filter(pk=self.pk, lease_until__gt=timezone.now()).update(**fields):
            raise LeaseLostError
        for name, value in fields.items():
            setattr(self, name, value)

    @contextmanager
    def finishing(self, **fields: Any) -> Iterator[None]:
        """The one transaction that ends the job. What is written inside it is written exactly once."""
        try:
            with transaction.atomic():
                self.write(**{"state": State.DONE, "finished_at": timezone.now(), "error": ""} | fields)
                yield
        except BaseException:
            self.state = State.RUNNING
            raise

    def retry_delay(self) -> timedelta:
        return timedelta(seconds=self.attempts - 1)


class Worker(models.Model):
    """A worker process that is ready for jobs, and says so every few seconds."""

    name = models.CharField(max_length=200, unique=True)
    queue = models.CharField(max_length=20)
    started_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)
    problem = models.TextField(blank=True)  # why it cannot work yet, such as a model still to download
    notice = models.TextField(blank=True)  # what some jobs wait for, while it does the others

    @classmethod
    def alive(cls) -> models.QuerySet["Worker"]:
        return cls.objects.filter(seen_at__gt=timezone.now() - timedelta(seconds=settings.LEASE_SECONDS))
