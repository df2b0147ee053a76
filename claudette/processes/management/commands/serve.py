import socket
import threading
import time
import webbrowser
from contextlib import suppress
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from claudette.accounts.links import DEFAULT_PORT, issue, note_port, site_url
from claudette.accounts.models import Link
from claudette.accounts.workspaces import site_owner
from claudette.leases.models import QUEUES
from claudette.processes.supervisor import supervise

LOOPBACK = "127.0.0.1"
PORT_SECONDS = 4  # the web server of a site that was just killed takes a moment to let go


class Command(BaseCommand):
    help = "Migrates, then runs the site and its workers on this machine alone. Ctrl-C stops them all."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=DEFAULT_PORT)
        parser.add_argument("--open", action="store_true", help="open the site in a browser, signed in")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        _check_free(port)
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        note_port(port)
        link = issue(Link.Purpose.SIGN_IN, user=site_owner())
        connection.close()
        threading.Thread(target=self._announce, args=(port, link, options["open"]), daemon=True).start()
        supervise([["web", f"--port={port}", "--supervised"], *(["consume", queue] for queue in QUEUES)])

    def _announce(self, port: int, link: str, open_browser: bool) -> None:
        while not _listening(port):
            time.sleep(0.1)
        self.stdout.write(f"Claudette is running at {site_url()}. Sign in with this link, which works once:")
        self.stdout.write(f"\n  {link}\n\n`claudette login-link` prints another. Ctrl-C stops the site.")
        self.stdout.flush()
        if open_browser:
            webbrowser.open(link)


def _check_free(port: int) -> None:
    if not 0 < port < 65536:
        raise CommandError("The port must be between 1 and 65535.", returncode=2)
    deadline = time.monotonic() + PORT_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError), socket.create_server((LOOPBACK, port)):
            return
        time.sleep(0.1)
    raise CommandError(f"Port {port} is in use or not allowed. Choose another with --port.", returncode=2)


def _listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection((LOOPBACK, port)):
        return True
    return False
