"""The state of the queues, read from the database, so that any web process gives the same answer."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Min, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from claudette.accounts.models import Workspace
from claudette.leases.claims import job_models
from claudette.leases.models import QUEUES, LeasedJob, State

QUEUE_NAMES = {"analysis": _("Analysis"), "background": _("Background"), "training": _("Training")}
JOB_NAMES = {
    "documents.analysis": _("Analysing a document"),
    "documents.download": _("Fetching a document"),
    "portfolio.check": _("Checking a watched page"),
    "portfolio.refresh": _("Comparing versions"),
    "portfolio.mail": _("Sending an alert"),
    "review.refill": _("Choosing clauses to review"),
    "knowledge.trial": _("Previewing a change"),
    "knowledge.grouping": _("Grouping unexplained clauses"),
    "policy.drafting": _("Suggesting rules"),
    "learning.training run": _("Retraining a model"),
    "api.delivery": _("Calling a webhook"),
}


@dataclass(frozen=True, slots=True)
class Load:
    """One kind of job."""

    queue: str
    app: str
    kind: str
    waiting: int
    deferred: int  # until a retry is due, or another job has ended
    running: int
    done: int
    failed: int
    longest_wait: timedelta

    @property
    def names(self) -> tuple[str, str]:
        """Of the job and of its queue, for people."""
        return str(JOB_NAMES.get(f"{self.app}.{self.kind}", self.kind)), str(QUEUE_NAMES[self.queue])


def loads(workspace: Workspace | None, period: timedelta) -> list[Load]:
    """Of one workspace, or of the whole site. `done` and `failed` count the last `period`."""
    return [_load(kind, workspace, period) for queue in QUEUES for kind in job_models(queue)]


def _load(kind: type[LeasedJob], workspace: Workspace | None, period: timedelta) -> Load:
    now = timezone.now()
    queued, recent = Q(state=State.QUEUED), Q(finished_at__gte=now - period)
    due = queued & Q(due_at__lte=now)
    tally = (kind.objects.filter(workspace=workspace) if workspace else kind.objects).aggregate(
        waiting=Count("pk", filter=due),
        deferred=Count("pk", filter=queued & ~due),
        running=Count("pk", filter=Q(state=State.RUNNING)),
        done=Count("pk", filter=recent & Q(state=State.DONE)),
        failed=Count("pk", filter=recent & Q(state=State.FAILED)),
        oldest=Min("due_at", filter=due),
    )
    longest_wait = now - (tally.pop("oldest") or now)
    return Load(
        kind.queue, kind._meta.app_label, str(kind._meta.verbose_name), **tally, longest_wait=longest_wait
    )
