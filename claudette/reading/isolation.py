"""Reading in a child process, so that a parser that hangs or crashes fails only one document."""

import os
import signal
import socket
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from claudette.reading import limits
from claudette.reading.document import ReadError, Reading, Source
from claudette.reading.wire import Reply, frame, next_message
from claudette.translation import gettext_noop

_ADVICE = gettext_noop("Save it again in another format, such as plain text, and retry.")


class Reader:
    """Reads one source at a time in a child that it starts at once, reuses, and replaces when it must."""

    def __init__(
        self, seconds: float = limits.READ_SECONDS, memory_bytes: int = limits.READ_MEMORY_BYTES
    ) -> None:
        self._seconds = seconds
        self._memory_bytes = memory_bytes
        self._lock = threading.Lock()
        self._child = _Child(seconds, memory_bytes)

    def read(self, source: Source) -> Reading:
        """As `claudette.reading.read`. Raises ReadError."""
        with self._lock:
            if not self._child.is_usable():
                self._child.stop()
                self._child = _Child(self._seconds, self._memory_bytes)
            reply = self._exchange(source)
        if reply.error:
            raise ReadError(*reply.error)
        assert reply.reading
        return reply.reading

    @property
    def pid(self) -> int:
        return self._child.process.pid

    def close(self) -> None:
        self._child.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _exchange(self, source: Source) -> Reply:
        # A name from the file system may hold surrogates, and one byte too many is enough for a refusal.
        request = Source(source.name.encode(errors="replace").decode(), source.data[: limits.MAX_BYTES + 1])
        try:
            return self._child.ask(request)
        except TimeoutError:
            cause = gettext_noop("Reading this document took more than %(seconds)s seconds.")
            raise ReadError("timeout", f"{cause} {_ADVICE}" % {"seconds": f"{self._seconds:g}"}) from None
        except (EOFError, OSError):
            cause = gettext_noop(
                "The reader stopped on this document: it is damaged, or needs more than "
                "%(size)s MB of memory."
            )
            size = f"{self._memory_bytes // limits.MEGABYTE:,}"
            raise ReadError("crashed", f"{cause} {_ADVICE}" % {"size": size}) from None


class _Child:
    """Started by `subprocess`, because `multiprocessing` refuses inside Celery's daemonic workers."""

    def __init__(self, seconds: float, memory_bytes: int) -> None:
        self._owner = os.getpid()
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(seconds)
        self._replies = self._socket.makefile("rb")
        lifeline, their_lifeline = socket.socketpair()
        with theirs, their_lifeline:
            shared = (theirs.fileno(), their_lifeline.fileno())
            self.process = subprocess.Popen(
                # -P: modules in the user's working folder must not shadow ours.
                [sys.executable, "-P", "-m", "claudette.reading.child", *map(str, (*shared, memory_bytes))],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=shared,
                start_new_session=True,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, _import_path()))},
            )
        self.stop = weakref.finalize(self, _stop, self._owner, self.process, self._socket, lifeline)

    def is_usable(self) -> bool:
        """Not so in a fork of the process that started it."""
        return self._owner == os.getpid() and self.stop.alive and self.process.poll() is None

    def ask(self, source: Source) -> Reply:
        try:
            self._socket.sendall(frame(source))
            while True:
                reply = msgspec.msgpack.decode(next_message(self._replies.read), type=Reply)
                if reply.reading or reply.error:
                    return reply
        except BaseException:
            self.stop()  # or its late reply would be taken for the next document's
            raise


def _import_path() -> list[str]:
    """Ours, and the folder this package is in, which an editable install may not put on the path."""
    return [*sys.path, str(Path(__file__).parents[2])]


def _stop(owner: int, process: subprocess.Popen[bytes], *sockets: socket.socket) -> None:
    if owner == os.getpid() and process.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    for connection in sockets:
        connection.close()
