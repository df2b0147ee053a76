import socket
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from claudette.leases.health import worker_problem
from claudette.leases.models import Worker


class Command(BaseCommand):
    help = "Exits 0 if this machine's workers are ready, and their jobs move. For a container's health check."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        here = Worker.alive().filter(name__startswith=f"{socket.gethostname()}:")
        problems = [worker.problem or worker_problem(worker.queue, or_notice=False) for worker in here]
        if problem := max(problems, default="No worker is running on this machine."):
            raise CommandError(problem)
