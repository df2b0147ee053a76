"""Whether jobs move. Pages, health checks and the status page all ask here."""

from datetime import timedelta

from django import template
from django.conf import settings
from django.db.models import Q
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from claudette.leases.claims import job_models
from claudette.leases.models import State, Worker
from claudette.translation import translator

register = template.Library()


def worker_problem(queue: str = "analysis", or_notice: bool = True) -> str:
    """Why jobs in this queue would wait, if they would. A notice holds up only some, and is no ill health."""
    workers = list(Worker.alive().filter(queue=queue))
    if not workers:
        return _(
            "No worker is running. Start one with “claudette worker”, and the work will go on by itself."
        )
    stored = translator(get_language()).stored
    if all(worker.problem for worker in workers):
        return stored(min((worker.problem for worker in workers), key=len))
    if is_stalled(queue):
        return _("Jobs are waiting, but no worker takes them. Restart the workers.")
    return stored(max(worker.notice for worker in workers)) if or_notice else ""


def is_stalled(queue: str) -> bool:
    """A job has been due for two leases' time, in which none has been worked on."""
    since = timezone.now() - timedelta(seconds=2 * settings.LEASE_SECONDS)
    kinds = job_models(queue)
    if not any(kind.due().filter(due_at__lt=since).exists() for kind in kinds):
        return False
    # Each claim and each renewal moves a lease's end. Running jobs have an index, so they are asked first.
    held = Q(lease_until__gt=since)
    signs = (held & Q(state=State.RUNNING), held)
    return not any(kind.objects.filter(sign).exists() for sign in signs for kind in kinds)


@register.simple_tag
def worker_notice(queue: str) -> str:
    """For a page that waits on this queue."""
    problem = worker_problem(queue)
    return problem and format_html('<div class="notice warning" role="status">{}</div>', problem)
