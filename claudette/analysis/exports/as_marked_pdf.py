"""The uploaded PDF with highlights and notes on its own pages, and the report bound in."""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator

import msgspec

from claudette.analysis.exports import as_pdf
from claudette.analysis.exports.account import Account, ExportError, Options
from claudette.analysis.exports.marking import Mark, Order
from claudette.analysis.report import Report
from claudette.reading.limits import READ_SECONDS
from rationales import DISCLAIMER


def write(reports: Iterable[Report], options: Options) -> Iterator[bytes]:
    [report] = reports
    if not options.original or b"%PDF-" not in options.original[:1024]:
        raise ExportError("Only a contract that came as a PDF can be highlighted. Use pdf or docx.")
    account = Account(report, options)
    summary = [account.warning, account.headline, *(f"{k}: {v}" for k, v in account.facts), DISCLAIMER]
    marks = [
        Mark(
            entry.clause.text,
            entry.clause.start,
            entry.clause.page or 1,
            entry.level,
            "\n".join(entry.comment),
        )
        for entry in sorted(account.entries, key=lambda entry: entry.clause.start)
    ]
    order = Order(
        original=options.original,
        report=b"".join(as_pdf.write([report], options)),
        # Pages without highlights must not pass for clean ones, so a warning comes first.
        report_first=bool(account.warning),
        summary="\n".join(filter(None, summary)),
        marks=marks,
    )
    return iter([_mark_in_child(order)])


def _mark_in_child(order: Order) -> bytes:
    """PDFium is not thread-safe, and a stranger's PDF may hang or crash it."""
    try:
        return subprocess.run(
            [sys.executable, "-P", "-m", "claudette.analysis.exports.marking"],
            input=msgspec.msgpack.encode(order),
            capture_output=True,
            check=True,
            timeout=READ_SECONDS,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        ).stdout
    except subprocess.SubprocessError as error:
        raise ExportError(
            "This PDF could not be highlighted: it is damaged, locked or too large. Use pdf or docx."
        ) from error
