"""The process that `isolation.Reader` reads in. Its arguments are its socket, lifeline and memory cap."""

import gc
import os
import resource
import signal
import socket
import sys
from contextlib import suppress

import msgspec

from claudette.reading import ReadError, Source, read
from claudette.reading.limits import on_progress
from claudette.reading.wire import Reply, frame, next_message


def serve(connection: socket.socket) -> None:
    on_progress.set(lambda: connection.sendall(frame(Reply())))
    requests = connection.makefile("rb")
    with suppress(EOFError, ConnectionError):
        while True:
            source = msgspec.msgpack.decode(next_message(requests.read), type=Source)
            connection.sendall(frame(_reply_to(source)))


def _reply_to(source: Source) -> Reply:
    try:
        return Reply(reading=read(source))
    except ReadError as error:
        return Reply(error=(error.code, error.message))


def _leave_a_watchman(lifeline: int, connection: int) -> None:
    """Ends this process group when the parent goes. A thread could not: a hung parser holds the GIL."""
    if os.fork() == 0:
        os.close(connection)
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    connection, lifeline, memory = map(int, sys.argv[1:])
    _leave_a_watchman(lifeline, connection)
    with suppress(ValueError):  # a lower cap is in force already, or the system has none
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    gc.set_threshold(100_000)  # reading makes many objects and few cycles
    serve(socket.socket(fileno=connection))
