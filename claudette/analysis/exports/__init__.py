"""Reports as files to read or hand over. A format's library is imported only when it is used."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from importlib import import_module
from itertools import islice
from typing import Any, Literal

from claudette.analysis.exports.account import ExportError, Options
from claudette.analysis.exports.characters import printable
from claudette.analysis.report import Report

__all__ = ["FORMATS", "ExportError", "Format", "export", "export_batch", "printable", "terminal"]

_OFFICE = "application/vnd.openxmlformats-officedocument"


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    media_type: str
    suffix: str
    binary: bool = False
    one_document: bool = False


# Each is written by the `write` of the module `as_<name>`.
FORMATS = {
    "text": Format("Plain text", "text/plain; charset=utf-8", ".txt"),
    "jsonl": Format("JSON Lines", "application/jsonl", ".jsonl"),
    "csv": Format("CSV table", "text/csv; charset=utf-8", ".csv"),
    "html": Format("Web page", "text/html; charset=utf-8", ".html"),
    "xlsx": Format("Excel workbook", f"{_OFFICE}.spreadsheetml.sheet", ".xlsx", binary=True),
    "pdf": Format("PDF report", "application/pdf", ".pdf", binary=True),
    "docx": Format("Word, with comments", f"{_OFFICE}.wordprocessingml.document", ".docx", True, True),
    "marked-pdf": Format("Original PDF, highlighted", "application/pdf", ".marked.pdf", True, True),
}


def export(
    format: str,
    reports: Iterable[Report],
    *,
    review_status: str | None = None,
    original: bytes | None = None,
    day: date | None = None,
    colour: bool = False,
    width: int = 100,
) -> Iterator[bytes]:
    """The reports in one of `FORMATS`, in chunks.

    `review_status` replaces the count of verdicts, and `day` today's date. `original` is the PDF that
    marked-pdf draws on. `colour` and `width` are for text.
    """
    if format not in FORMATS:
        raise ExportError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    if FORMATS[format].one_document:
        reports = list(islice(reports, 2))
        if len(reports) != 1:
            raise ExportError(f"A {format} file holds exactly one contract. For several, use pdf or xlsx.")
    options = Options(day or date.today(), review_status, original, colour, width)
    return import_module(f"{__name__}.as_{format.replace('-', '_')}").write(reports, options)


def export_batch(
    format: Literal["jsonl", "csv"], results: Iterable[tuple[str | None, Report]]
) -> Iterator[bytes]:
    """As `export`, for pairs of a `custom_id` and a report."""
    return import_module(f"{__name__}.as_{format}").write_batch(results, Options(date.today()))


def terminal() -> dict[str, Any]:
    """The `colour` and `width` that suit standard output."""
    if not sys.stdout.isatty():
        return {}
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return {"colour": colour, "width": max(40, min(shutil.get_terminal_size().columns, 110))}
