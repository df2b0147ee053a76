import argparse
import os
import resource
import signal
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from gunicorn.app.base import BaseApplication

from claudette.accounts.links import DEFAULT_PORT
from claudette.processes.supervisor import when_supervisor_lets_go

OPEN_FILES = 24_000


class Command(BaseCommand):
    help = "Runs the site alone, with gunicorn."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=DEFAULT_PORT)
        parser.add_argument("--processes", type=int, default=1)
        parser.add_argument("--threads", type=int, default=16, help="in each process")
        parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["supervised"]:
            when_supervisor_lets_go(lambda: os.kill(os.getpid(), signal.SIGTERM))
        # Each uploaded file stays open until its request ends, and a batch may have thousands.
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most if 0 < most < OPEN_FILES else OPEN_FILES, most))
        Server(
            bind=f"{options['host']}:{options['port']}",
            workers=options["processes"],
            threads=options["threads"],
            worker_class="gthread",
            graceful_timeout=2 if options["supervised"] else 20,
            timeout=120,
            loglevel="warning",
            control_socket_disable=True,
        ).run()


class Server(BaseApplication):
    def __init__(self, **options: Any) -> None:
        self._options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from claudette.wsgi import application

        return application
