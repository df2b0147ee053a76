"""Remembers what the encoder made of a clause, under a hash of everything that went into it.

Each value ends in a check of itself and its key, so a damaged one counts as missing.
"""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from typing import Protocol, TypeVar

Item = TypeVar("Item", bound=Hashable)
CHECK_BYTES = 8


class Cache(Protocol):
    def get_many(self, keys: list[bytes]) -> dict[bytes, bytes]: ...

    def put_many(self, entries: dict[bytes, bytes]) -> None: ...


class MemoryCache(dict[bytes, bytes]):
    def get_many(self, keys: list[bytes]) -> dict[bytes, bytes]:
        return {key: self[key] for key in keys if key in self}

    def put_many(self, entries: dict[bytes, bytes]) -> None:
        self.update(entries)


def cached(
    cache: Cache | None, scope: str, items: Sequence[Item], compute: Callable[[list[Item]], list[bytes]]
) -> list[bytes]:
    """`compute(items)`, doing only the work that is new. `scope` names all else that it depends on."""
    if cache is None:
        return compute(list(items))
    keys = [hashlib.blake2b(ascii((scope, item)).encode(), digest_size=16).digest() for item in items]
    known = {
        key: value
        for key, stored in cache.get_many(keys).items()
        if stored == _checked(key, value := stored[:-CHECK_BYTES])
    }
    if missing := {key: item for key, item in zip(keys, items, strict=True) if key not in known}:
        fresh = dict(zip(missing, compute(list(missing.values())), strict=True))
        cache.put_many({key: _checked(key, value) for key, value in fresh.items()})
        known |= fresh
    return [known[key] for key in keys]


def _checked(key: bytes, value: bytes) -> bytes:
    return value + hashlib.sha256(key + value).digest()[:CHECK_BYTES]
