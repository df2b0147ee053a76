"""Reports as files to read or hand over. A format's library is imported only when it is used."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from importlib import import_module
from itertools import islice
from typing import Any, Literal

from claudette.analysis.exports.account import ExportError, Options
from claudette.analysis.exports.characters import printable
from claudette.analysis.report import Report
from claudette.analysis.suggestions import Rewording
from claudette.translation import gettext_noop, translator
from rationales import Rationale

__all__ = ["FORMATS", "ExportError", "Format", "export", "export_batch", "printable", "terminal"]

_OFFICE = "application/vnd.openxmlformats-officedocument"


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    media_type: str
    suffix: str
    binary: bool = False
    one_document: bool = False
    needs_original: bool = False  # it is given the uploaded file's bytes


# Each is written by the `write` of the module `as_<name>`.
FORMATS = {
    "text": Format(gettext_noop("Plain text"), "text/plain; charset=utf-8", ".txt"),
    "jsonl": Format(gettext_noop("JSON Lines"), "application/jsonl", ".jsonl"),
    "csv": Format(gettext_noop("CSV table"), "text/csv; charset=utf-8", ".csv"),
    "html": Format(gettext_noop("Web page"), "text/html; charset=utf-8", ".html"),
    "xlsx": Format(gettext_noop("Excel workbook"), f"{_OFFICE}.spreadsheetml.sheet", ".xlsx", binary=True),
    "pdf": Format(gettext_noop("PDF report"), "application/pdf", ".pdf", binary=True),
    "docx": Format(
        gettext_noop("Word, with comments"), f"{_OFFICE}.wordprocessingml.document", ".docx", True, True, True
    ),
    "redline": Format(
        gettext_noop("Word, with suggested changes"),
        f"{_OFFICE}.wordprocessingml.document",
        ".redline.docx",
        True,
        True,
        True,
    ),
    "marked-pdf": Format(
        gettext_noop("Original PDF, highlighted"), "application/pdf", ".marked.pdf", True, True, True
    ),
}


def export(
    format: str,
    reports: Iterable[Report],
    *,
    language: str = "en",
    near_misses: bool = False,
    review_status: str | Callable[[Report], str | None] | None = None,
    original: bytes | None = None,
    day: date | None = None,
    colour: bool = False,
    width: int = 100,
    categories: Sequence[str] = (),
    house: Mapping[str, Rationale] | None = None,
    edits: Sequence[Rewording] | None = None,
    notify: Callable[[str], object] = str,
) -> Iterator[bytes]:
    """The reports in one of `FORMATS`, in chunks, worded in `language`.

    `review_status`, or a function that gives each report's, replaces the count of verdicts, and `day` today's
    date. `original` is the file that was analysed. `colour` and `width` are for text.
    `categories` are those in force beyond the built-in ones. `house` has rationales with their own wording.
    `edits` take the suggestions' place in a redline. `notify` is told of clauses that a Word file lacks.
    """
    words = translator(language)
    if format not in FORMATS:
        message = words.gettext("There is no format %(format)r. Choose from %(formats)s.")
        raise ExportError(message % {"format": format, "formats": ", ".join(FORMATS)})
    if FORMATS[format].one_document:
        reports = list(islice(reports, 2))
        if len(reports) != 1:
            message = words.gettext(
                "A %(format)s file holds exactly one contract. For several, use pdf or xlsx."
            )
            raise ExportError(message % {"format": format})
    options = Options(
        day or date.today(),
        words,
        review_status,
        original,
        near_misses,
        colour,
        width,
        categories,
        house or {},
        edits,
        notify,
    )
    return import_module(f"{__name__}.as_{format.replace('-', '_')}").write(reports, options)


def export_batch(
    format: Literal["jsonl", "csv"], results: Iterable[tuple[str | None, Report]], language: str = "en"
) -> Iterator[bytes]:
    """As `export`, for pairs of a `custom_id` and a report."""
    return import_module(f"{__name__}.as_{format}").write_batch(results, Options(words=translator(language)))


def terminal() -> dict[str, Any]:
    """The `colour` and `width` that suit standard output."""
    if not sys.stdout.isatty():
        return {}
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return {"colour": colour, "width": max(40, min(shutil.get_terminal_size().columns, 110))}
