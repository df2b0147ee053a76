from django.utils.translation import gettext as _

from claudette.leases.models import Worker


def worker_problem(queue: str = "analysis") -> str:
    """Why jobs in this queue would wait, if they would."""
    problems = list(Worker.alive().filter(queue=queue).values_list("problem", flat=True))
    if not problems:
        return _(
            "No worker is running. Start one with “claudette worker”, and the work will go on by itself."
        )
    return min(problems, key=len)
