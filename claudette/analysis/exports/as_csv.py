"""A row for each finding, safe to open in a spreadsheet."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator

from claudette.analysis.exports.account import Account, Options
from claudette.analysis.exports.characters import printable
from claudette.analysis.exports.table import COLUMNS, Cells, rows
from claudette.analysis.report import Report


def write(reports: Iterable[Report], options: Options) -> Iterator[bytes]:
    return _stream(list(COLUMNS), (rows(Account(report, options)) for report in reports))


def write_batch(results: Iterable[tuple[str | None, Report]], options: Options) -> Iterator[bytes]:
    first, *others = COLUMNS
    documents = (
        [row | {"custom_id": printable(custom_id or "")} for row in rows(Account(report, options))]
        for custom_id, report in results
    )
    return _stream([first, "custom_id", *others], documents)


def as_text(cell: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell


def _stream(columns: list[str], documents: Iterable[Iterable[Cells]]) -> Iterator[bytes]:
    # Without the byte order mark Excel misreads every letter outside ASCII.
    yield codecs.BOM_UTF8 + _encode([columns])
    for document in documents:
        yield _encode([as_text(row.get(column)) for column in columns] for row in document)


def _encode(lines: Iterable[Iterable[object]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(lines)
    return buffer.getvalue().encode()
