"""A row for each finding, safe to open in a spreadsheet."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator

from claudette.analysis.exports.account import Account, Options
from claudette.analysis.exports.table import COLUMNS, rows


def write(accounts: Iterable[Account], options: Options) -> Iterator[bytes]:
    first, *others = COLUMNS
    columns = [first, "custom_id", *others] if options.in_batch else list(COLUMNS)
    # Without the byte order mark Excel misreads every letter outside ASCII.
    yield codecs.BOM_UTF8 + csv_lines([columns])
    for account in accounts:
        yield csv_lines([as_text(row.get(column)) for column in columns] for row in rows(account))


def as_text(cell: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell


def csv_lines(lines: Iterable[Iterable[object]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(lines)
    return buffer.getvalue().encode()
