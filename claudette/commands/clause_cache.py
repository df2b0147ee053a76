"""The command's clause cache: hashes and scores in one SQLite file, and no text."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

MAX_ENTRIES = 200_000
_PASSING_TROUBLE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")


class CacheFile:
    """Errors count as misses, since a cache only saves time. A damaged file is rebuilt."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def get_many(self, keys: list[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        query = "SELECT CAST(value AS BLOB) FROM entry WHERE key = ? AND value IS NOT NULL"
        with self._mending():
            for key in keys:
                found.update((key, value) for (value,) in self._database.execute(query, (key,)))
        return found

    def put_many(self, entries: dict[bytes, bytes]) -> None:
        with self._mending(), self._database as database:
            database.executemany("INSERT OR REPLACE INTO entry VALUES (?, ?)", entries.items())
            database.execute(
                "DELETE FROM entry WHERE rowid <= (SELECT max(rowid) FROM entry) - ?", (MAX_ENTRIES,)
            )

    @cached_property
    def _database(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path, timeout=2)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS entry (key BLOB UNIQUE, value BLOB)"
        )
        return database

    @contextmanager
    def _mending(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:  # its message may quote a damaged schema
            if not getattr(error, "sqlite_errorname", "").startswith(_PASSING_TROUBLE):
                if database := vars(self).pop("_database", None):
                    database.close()
                for ending in ("", "-wal", "-shm"):
                    with suppress(OSError):
                        Path(f"{self._path}{ending}").unlink()
