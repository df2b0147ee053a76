import logging
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from claudette.leases.models import QUEUES
from claudette.processes.consumer import Consumer, stop
from claudette.processes.supervisor import when_supervisor_lets_go


class Command(BaseCommand):
    help = "One Celery process. `worker` and `serve` start it; use those."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=QUEUES)

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        when_supervisor_lets_go(stop)
        try:
            Consumer(queue).run()
        except Exception:
            logging.getLogger(__name__).exception("worker failed")
        finally:
            stop()  # or its threads would go on taking jobs that a dying process can only fail
