from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from claudette.leases.models import QUEUES
from claudette.processes.supervisor import supervise


class Command(BaseCommand):
    help = "Runs a Celery worker for each queue, and restarts any that stops. Run one on each machine."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queues", nargs="+", choices=QUEUES, default=QUEUES, help="default: all")

    def handle(self, *args: Any, queues: list[str], **options: Any) -> None:
        supervise([["consume", queue] for queue in queues])
