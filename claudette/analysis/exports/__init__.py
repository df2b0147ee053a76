"""Reports as files to read or hand over. A format's library is imported only when it is used."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from typing import Any, Literal

from claudette.analysis.exports.account import Account, ExportError, Options
from claudette.analysis.exports.characters import printable
from claudette.analysis.report import Report
from claudette.translation import gettext_noop, translator

__all__ = ["FORMATS", "ExportError", "Format", "export", "export_batch", "printable", "terminal"]

_OFFICE = "application/vnd.openxmlformats-officedocument"
_PDF = "application/pdf"
_WORD = f"{_OFFICE}.wordprocessingml.document"


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    media_type: str
    suffix: str
    binary: bool = False
    needs_original: bool = False  # it is given the uploaded file's bytes, and so holds one document


# Each is written by the `write` of the module `as_<name>`, from its one account or from all and the options.
FORMATS = {
    "text": Format(gettext_noop("Plain text"), "text/plain; charset=utf-8", ".txt"),
    "jsonl": Format(gettext_noop("JSON Lines"), "application/jsonl", ".jsonl"),
    "csv": Format(gettext_noop("CSV table"), "text/csv; charset=utf-8", ".csv"),
    "html": Format(gettext_noop("Web page"), "text/html; charset=utf-8", ".html"),
    "xlsx": Format(gettext_noop("Excel workbook"), f"{_OFFICE}.spreadsheetml.sheet", ".xlsx", binary=True),
    "pdf": Format(gettext_noop("PDF report"), _PDF, ".pdf", binary=True),
    "docx": Format(gettext_noop("Word, with comments"), _WORD, ".docx", True, True),
    "redline": Format(gettext_noop("Word, with suggested changes"), _WORD, ".redline.docx", True, True),
    "marked-pdf": Format(gettext_noop("Original PDF, highlighted"), _PDF, ".marked.pdf", True, True),
}


def export(
    format: str, reports: Iterable[Report], *, language: str = "en", **options: Any
) -> Iterator[bytes]:
    """The reports in one of `FORMATS`, in chunks, worded in `language`. `Options` lists the options."""
    words = translator(language)
    if format not in FORMATS:
        message = words.gettext("There is no format %(format)r. Choose from %(formats)s.")
        raise ExportError(message % {"format": format, "formats": ", ".join(FORMATS)})
    chosen = Options(words=words, **options)
    accounts = (Account(report, chosen) for report in reports)
    if not FORMATS[format].needs_original:
        return _writer(format).write(accounts, chosen)
    if len(first := list(islice(accounts, 2))) != 1:
        message = words.gettext("A %(format)s file holds exactly one contract. For several, use pdf or xlsx.")
        raise ExportError(message % {"format": format})
    return _writer(format).write(*first)


def export_batch(
    format: Literal["jsonl", "csv"], results: Iterable[tuple[str | None, Report]], language: str = "en"
) -> Iterator[bytes]:
    """As `export`, for pairs of a `custom_id` and a report."""
    options = Options(words=translator(language), in_batch=True)
    return _writer(format).write((Account(report, options, name) for name, report in results), options)


def _writer(format: str) -> Any:
    return import_module(f"{__name__}.as_{format.replace('-', '_')}")


def terminal() -> dict[str, Any]:
    """The `colour` and `width` that suit standard output."""
    if not sys.stdout.isatty():
        return {}
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return {"colour": colour, "width": max(40, min(shutil.get_terminal_size().columns, 110))}
