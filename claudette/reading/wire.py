"""The messages between `isolation.Reader` and its child: MessagePack, each after its length."""

import struct
from collections.abc import Callable

import msgspec

from claudette.reading.document import Reading

_LENGTH = struct.Struct("!Q")


class Reply(msgspec.Struct):
    """With neither field, it says that the child is still making progress."""

    reading: Reading | None = None
    error: tuple[str, str] | None = None  # code and message


def frame(message: object) -> bytes:
    body = msgspec.msgpack.encode(message)
    return _LENGTH.pack(len(body)) + body


def next_message(read: Callable[[int], bytes]) -> bytes:
    (length,) = _LENGTH.unpack(_exactly(read, _LENGTH.size))
    return _exactly(read, length)


def _exactly(read: Callable[[int], bytes], size: int) -> bytes:
    data = read(size)
    if len(data) < size:
        raise EOFError
    return data
