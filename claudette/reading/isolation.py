"""Reading in a child process, so that a parser that hangs or crashes fails only one document.

The child runs this module. The two talk over a socket, in MessagePack, each message after its length.
"""

import gc
import os
import resource
import signal
import socket
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

import msgspec

from claudette.reading import ReadError, Reading, Source, limits, read
from claudette.translation import gettext_noop

_ADVICE = gettext_noop("Save it again in another format, such as plain text, and retry.")
_Reply = Reading | tuple[str, str] | None  # or an error's code and message, or word of progress


class Reader:
    """Reads one source at a time in a child that it starts at once, reuses, and replaces when it must."""

    def __init__(
        self, seconds: float = limits.READ_SECONDS, memory_bytes: int = limits.READ_MEMORY_BYTES
    ) -> None:
        self._seconds = seconds
        self._memory_bytes = memory_bytes
        self._lock = threading.Lock()
        self._start()

    def read(self, source: Source) -> Reading:
        """As `claudette.reading.read`. Raises ReadError."""
        # A name from the file system may hold surrogates, and one byte too many is enough for a refusal.
        request = Source(source.name.encode(errors="replace").decode(), source.data[: limits.MAX_BYTES + 1])
        with self._lock:
            # A fork of the process that started the child needs one of its own.
            if self._owner != os.getpid() or self._process.poll() is not None:
                self.close()
                self._start()
            reply = self._ask(request)
        if isinstance(reply, tuple):
            raise ReadError(*reply)
        return reply

    @property
    def pid(self) -> int:
        return self._process.pid

    def close(self) -> None:
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start(self) -> None:
        """By `subprocess`, because `multiprocessing` refuses inside Celery's daemonic workers."""
        self._owner = os.getpid()
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(self._seconds)
        self._replies = self._socket.makefile("rb")
        with theirs:
            self._process = subprocess.Popen(
                **python_child(__name__, theirs.fileno(), self._memory_bytes),
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._stop = weakref.finalize(self, _stop, self._owner, self._process, self._socket)

    def _ask(self, source: Source) -> Reading | tuple[str, str]:
        reply = None
        try:
            _send(self._socket, source)
            while reply is None:
                reply = _receive(self._replies, _Reply)
            return reply
        except TimeoutError:
            cause = gettext_noop("Reading this document took more than %(seconds)s seconds.")
            raise ReadError("timeout", f"{cause} {_ADVICE}" % {"seconds": f"{self._seconds:g}"}) from None
        except (msgspec.DecodeError, OSError):
            cause = gettext_noop(
                "The reader stopped on this document: it is damaged, or needs more than "
                "%(size)s MB of memory."
            )
            size = f"{self._memory_bytes // limits.MEGABYTE:,}"
            raise ReadError("crashed", f"{cause} {_ADVICE}" % {"size": size}) from None
        finally:
            if reply is None:
                self.close()  # or its late reply would be taken for the next document's


def python_child(module: str, *arguments: object) -> dict[str, Any]:
    """What `subprocess` needs to run one of our modules."""
    # An editable install may not put this package's folder on the path.
    import_path = os.pathsep.join([*filter(None, sys.path), str(Path(__file__).parents[2])])
    # -P: modules in the user's working folder must not shadow ours.
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    return {"args": command, "env": os.environ | {"PYTHONPATH": import_path}}


def cap_memory(most_bytes: int) -> None:
    with suppress(ValueError):  # a lower cap is in force already, or the system has none
        resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _stop(owner: int, process: subprocess.Popen[bytes], connection: socket.socket) -> None:
    if owner == os.getpid() and process.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    assert process.stdin
    process.stdin.close()
    connection.close()


def _send(connection: socket.socket, message: Source | _Reply) -> None:
    body = msgspec.msgpack.encode(message)
    connection.sendall(len(body).to_bytes(8) + body)


def _receive(stream: IO[bytes], kind: Any) -> Any:
    """Raises DecodeError once the other side has gone."""
    return msgspec.msgpack.decode(stream.read(int.from_bytes(stream.read(8))), type=kind)


def _serve(connection: socket.socket, memory_bytes: int) -> None:
    if os.fork() == 0:
        # Ends this process group when the parent goes. A thread could not: a hung parser holds the GIL.
        connection.close()
        os.read(sys.stdin.fileno(), 1)
        os.killpg(0, signal.SIGKILL)
    cap_memory(memory_bytes)
    gc.set_threshold(100_000)  # reading makes many objects and few cycles
    limits.on_progress.set(lambda: _send(connection, None))
    with suppress(msgspec.DecodeError, ConnectionError), connection.makefile("rb") as requests:
        while True:
            try:
                _send(connection, read(_receive(requests, Source)))
            except ReadError as error:
                _send(connection, (error.code, error.message))


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])), int(sys.argv[2]))
