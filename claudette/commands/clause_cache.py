"""The command's clause cache: hashes and scores in one SQLite file, and no text."""

import sqlite3
from contextlib import suppress
from pathlib import Path

MAX_ENTRIES = 200_000


class ClauseCache:
    """A cache that is locked, full or damaged only costs time, so its errors count as misses."""

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path, timeout=2)
        with suppress(sqlite3.Error):
            self._database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS entry (key BLOB UNIQUE, value BLOB)"
            )

    def get_many(self, keys: list[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        with suppress(sqlite3.Error):
            for key in keys:
                found.update(self._database.execute("SELECT key, value FROM entry WHERE key = ?", (key,)))
        return found

    def put_many(self, entries: dict[bytes, bytes]) -> None:
        with suppress(sqlite3.Error), self._database:
            self._database.executemany("INSERT OR IGNORE INTO entry VALUES (?, ?)", entries.items())
            self._database.execute(
                "DELETE FROM entry WHERE rowid <= (SELECT max(rowid) FROM entry) - ?", (MAX_ENTRIES,)
            )
