"""Reads files, addresses and bytes ahead of the network, in a process of their own."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path

from claudette.analysis.report import Report
from claudette.reading import ReadError, Source
from claudette.reading.isolation import Reader
from claudette.reading.limits import MAX_BYTES
from claudette.translation import gettext_noop

Input = Source | os.PathLike[str] | str  # a string is a web address or a path

AHEAD = 16  # documents


@cache
def shared_reader() -> Reader:
    return Reader()


def name_of(item: Input) -> str:
    # A file's name may hold bytes that are not text.
    return os.fsencode(item.name if isinstance(item, Source) else item).decode(errors="replace")


def load(item: Input) -> Source:
    if isinstance(item, Source):
        return item
    if isinstance(item, str) and re.match(r"https?://", item, re.IGNORECASE):
        from claudette.reading.fetching import fetch

        return fetch(item)
    try:
        with Path(item).open("rb") as file:
            return Source(name_of(item), file.read(MAX_BYTES + 1))
    except OSError as error:
        code = "not_found" if isinstance(error, FileNotFoundError) else "unreadable"
        message = gettext_noop("The file could not be opened: %(cause)s.")
        raise ReadError(code, message % {"cause": error.strerror}) from error


def _read(item: Input) -> Report:
    try:
        return Report.unjudged(name_of(item), shared_reader().read(load(item)))
    except ReadError as error:
        return Report.failed(name_of(item), error.code, error.message)


class ReadAhead:
    """Starts reading at once, and keeps a few documents ahead."""

    def __init__(self, items: Iterable[Input]) -> None:
        self._items = iter(items)
        self._thread = ThreadPoolExecutor(1)
        self._waiting: deque[Future[Report]] = deque()
        self._top_up()

    def groups(self, most_clauses: int) -> Iterator[list[Report]]:
        """In order, whatever has been read so far. A group closes once it has `most_clauses`."""
        try:
            while self._waiting:
                group: list[Report] = []
                clauses = 0
                while self._waiting and (not group or self._waiting[0].done()) and clauses < most_clauses:
                    group.append(self._waiting.popleft().result())
                    clauses += len(group[-1].clauses)
                self._top_up()
                yield group
        finally:
            self._thread.shutdown(wait=False, cancel_futures=True)

    def _top_up(self) -> None:
        while len(self._waiting) < AHEAD and (item := next(self._items, None)) is not None:
            self._waiting.append(self._thread.submit(_read, item))
