import socket
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from claudette.leases.models import Worker


class Command(BaseCommand):
    help = "Exits 0 if this machine's workers are ready for jobs. For a container's health check."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        here = Worker.alive().filter(name__startswith=f"{socket.gethostname()}:")
        problems = list(here.values_list("problem", flat=True)) or ["No worker is running on this machine."]
        if any(problems):
            raise CommandError(max(problems))
