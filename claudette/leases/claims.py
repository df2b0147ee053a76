"""Which job is next, and what becomes of a job that its worker dropped."""

import uuid
from collections.abc import Sequence
from itertools import product
from typing import TypeVar

from django.apps import apps
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from claudette.leases.models import PARKED, UNDER_WAY, LeasedJob, Priority, State, lease_end
from claudette.translation import gettext_noop

Job = TypeVar("Job", bound=LeasedJob)
CRASHED = gettext_noop("The worker stopped each time it tried this.")


def job_models(queue: str | None = None) -> list[type[LeasedJob]]:
    kinds = [model for model in apps.get_models() if issubclass(model, LeasedJob)]
    return [kind for kind in kinds if queue in (None, kind.queue)]


def claim(candidates: QuerySet[Job], count: int = 1, lease: uuid.UUID | None = None) -> list[Job]:
    """Takes the oldest of these jobs that are still queued."""
    with transaction.atomic():
        free = candidates.filter(state=State.QUEUED).select_for_update(skip_locked=True, of=["self"])
        taken = candidates.model.objects.filter(
            pk__in=list(free.order_by("pk").values_list("pk", flat=True)[:count])
        )
        taken.update(
            state=State.RUNNING,
            lease=lease or uuid.uuid4(),
            lease_until=lease_end(),
            attempts=F("attempts") + 1,
            started_at=timezone.now(),
        )
        return list(taken.order_by("pk"))


class Turns:
    """Hands out a queue's jobs so that nobody starves.

    Each kind of job has an interactive and a bulk lane. Lanes take turns, so one upload overtakes a batch,
    and within a lane workspaces take turns.
    """

    def __init__(
        self, queue: str, priorities: Sequence[Priority] = (Priority.INTERACTIVE, Priority.BULK)
    ) -> None:
        self._lanes = list(product(priorities, job_models(queue)))
        self._last_workspace = dict.fromkeys(self._lanes, 0)

    def next_job(self) -> LeasedJob | None:
        for lane in self._lanes:
            priority, kind = lane
            due = kind.due().filter(priority=priority)
            workspaces = due.order_by("workspace").values_list("workspace", flat=True)
            if (lowest := workspaces.first()) is None:
                continue
            workspace = workspaces.filter(workspace__gt=self._last_workspace[lane]).first() or lowest
            if jobs := claim(due.filter(workspace=workspace)):
                self._last_workspace[lane] = workspace
                self._lanes = [*(other for other in self._lanes if other != lane), lane]
                return jobs[0]
        return None


def release(job: LeasedJob) -> int:
    """Puts back what is left of a lease, without counting it as a try. Returns how many jobs."""
    return job.held().update(state=State.QUEUED, attempts=F("attempts") - 1)


def park(job: LeasedJob) -> None:
    """Sets a job aside until `unpark`. Several under one lease go back, to be tried one by one."""
    with transaction.atomic():
        if job.held().count() == 1:
            job.held().update(due_at=PARKED)
        release(job)


def unpark(queue: str) -> None:
    for kind in job_models(queue):
        if (parked := kind.objects.filter(state=State.QUEUED, due_at=PARKED)).exists():
            parked.update(due_at=timezone.now())


def cancel(jobs: QuerySet[Job]) -> int:
    """Ends those that have not ended. A running one finds that out at its next write. Returns how many."""
    pending = jobs.filter(state__in=UNDER_WAY)
    return pending.update(state=State.CANCELLED, finished_at=timezone.now())


def retry_or_fail(running: QuerySet[Job], error: str, final: bool = False, code: str = "") -> None:
    """`code` names the cause to a `failure_handler`."""
    with transaction.atomic():
        for job in running.filter(state=State.RUNNING).select_for_update(skip_locked=True):
            job.error = error
            if final or job.attempts >= job.max_attempts:
                job.state, job.finished_at = State.FAILED, timezone.now()
            else:
                job.state, job.due_at = State.QUEUED, timezone.now() + job.retry_delay()
            job.save(update_fields=["state", "error", "finished_at", "due_at"])
            if job.state == State.FAILED and job.failure_handler:
                import_string(job.failure_handler)(job, code)


def sweep(queue: str) -> None:
    """Frees the jobs whose worker has gone."""
    for kind in job_models(queue):
        expired = kind.objects.filter(state=State.RUNNING, lease_until__lte=timezone.now())
        if expired.exists():
            retry_or_fail(expired, CRASHED)
