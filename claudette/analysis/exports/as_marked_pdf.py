"""The uploaded PDF with highlights and notes on its own pages, and the report bound in."""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator

import msgspec

from claudette.analysis.exports import as_pdf
from claudette.analysis.exports.account import Account, ExportError, Options
from claudette.analysis.exports.marking import Highlighting, Order
from claudette.analysis.report import Report
from claudette.reading.limits import READ_SECONDS


def write(reports: Iterable[Report], options: Options) -> Iterator[bytes]:
    [report] = reports
    _ = options.words.gettext
    if not options.original or b"%PDF-" not in options.original[:1024]:
        raise ExportError(_("Only a contract that came as a PDF can be highlighted. Use pdf or docx."))
    account = Account(report, options)
    marks = [
        Highlighting(clause.text, clause.start, clause.page or 1, shown.level, "\n".join(shown.comment))
        for _block, stretches in account.laid_out()
        for stretch in stretches
        for shown in (*stretch.findings, *stretch.covering)
        for clause in [report.clauses[stretch.position or 0]]
    ]
    order = Order(
        original=options.original,
        report=b"".join(as_pdf.write([report], options)),
        # Pages without highlights must not pass for clean ones, so a warning comes first.
        report_first=bool(account.warning),
        summary="\n".join(account.summary),
        outline=_("Terms of service report"),
        marks=marks,
    )
    try:
        return iter([_mark_in_child(order)])
    except subprocess.SubprocessError as error:
        message = _("This PDF could not be highlighted: it is damaged, locked or too large. Use pdf or docx.")
        raise ExportError(message) from error


def _mark_in_child(order: Order) -> bytes:
    """PDFium is not thread-safe, and a stranger's PDF may hang or crash it."""
    return subprocess.run(
        [sys.executable, "-P", "-m", "claudette.analysis.exports.marking"],
        input=msgspec.msgpack.encode(order),
        capture_output=True,
        check=True,
        timeout=READ_SECONDS,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    ).stdout
