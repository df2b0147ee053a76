"""Keeps child commands running, and leaves none behind however it ends."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

logger = logging.getLogger(__name__)
STOP_SECONDS = 6
RESTART_SECONDS = 2  # at least this long between two starts of one child


class Child:
    def __init__(self, arguments: list[str]) -> None:
        self.arguments = arguments
        self.start()

    def start(self) -> None:
        self.started = time.monotonic()
        # Its own session keeps Ctrl-C from it. It watches the pipe, which closes even if we are killed.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "claudette", *self.arguments],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )

    def ask_to_stop(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()

    def end(self, deadline: float = 0) -> None:
        self.ask_to_stop()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(max(deadline - time.monotonic(), 0))
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def supervise(commands: list[list[str]]) -> None:
    """Runs until Ctrl-C, SIGTERM or the terminal closes."""
    received: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda number, _: received.append(number))
    children = [Child(arguments) for arguments in commands]
    while not received:
        time.sleep(0.2)
        for child in children:
            if child.process.poll() is not None and time.monotonic() > child.started + RESTART_SECONDS:
                fields = {"command": " ".join(child.arguments), "exit": child.process.returncode}
                logger.info("restarting", extra={"fields": fields})
                child.end()
                child.start()
    for child in children:
        child.ask_to_stop()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        child.end(deadline)


def when_supervisor_lets_go(stop: Callable[[], None]) -> None:
    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop()

    threading.Thread(target=watch, daemon=True).start()
