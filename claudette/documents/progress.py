"""What to tell somebody who waits."""

import zlib
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from claudette.documents.models import Document, Download
from claudette.leases.models import State, Worker


def worker_problem(queue: str = "analysis") -> str:
    """Why jobs in this queue would wait, if they would."""
    problems = list(Worker.alive().filter(queue=queue).values_list("problem", flat=True))
    if not problems:
        return _(
            "No worker is running. Start one with “claudette worker”, and the work will go on by itself."
        )
    return min(problems, key=len)


@dataclass(frozen=True)
class Progress:
    stage: str
    problem: str
    poll_ms: int

    @property
    def key(self) -> int:
        """Changes when the page should."""
        return zlib.crc32(repr(self).encode())


def progress_of(document: Document) -> Progress | None:
    """None unless an analysis is under way."""
    analysis = (
        document.analyses.filter(state__in=[State.QUEUED, State.RUNNING], for_comparison=False)
        .order_by("pk")
        .last()
    )
    if analysis is None:
        return None
    if analysis.state == State.RUNNING:
        stage, problem = _("Reading the text and judging each clause…"), worker_problem()
    elif analysis.due_at is None:
        stage, problem = _("Fetching the page…"), worker_problem(Download.queue)
    else:
        stage, problem = _("Waiting for its turn…"), worker_problem()
    # Most documents take about a second, so the page asks often at first.
    eager = timezone.now() - analysis.created_at < timedelta(seconds=5)
    return Progress(stage, problem, 100 if eager else 700)
