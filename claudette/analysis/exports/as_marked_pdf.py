"""The uploaded PDF with highlights and notes on its own pages, and the report bound in."""

import subprocess
from collections.abc import Iterator

import msgspec

from claudette.analysis.exports import as_pdf, marking
from claudette.analysis.exports.account import Account, ExportError
from claudette.analysis.exports.marking import Highlighting, Order
from claudette.reading.isolation import python_child
from claudette.reading.limits import READ_SECONDS


def write(account: Account) -> Iterator[bytes]:
    options, _ = account.options, account.words.gettext
    if not options.original or b"%PDF-" not in options.original[:1024]:
        raise ExportError(_("Only a contract that came as a PDF can be highlighted. Use pdf or docx."))
    marks = [
        Highlighting(clause.text, clause.page or 1, [(each.level, "\n".join(each.comment)) for each in shown])
        for _block, stretches in account.laid_out()
        for stretch in stretches
        if (shown := [*stretch.findings, *stretch.covering])
        for clause in [account.report.clauses[stretch.position or 0]]
    ]
    order = Order(
        original=options.original,
        report=b"".join(as_pdf.write([account], options)),
        # Pages without highlights must not pass for clean ones, so a warning comes first.
        report_first=bool(account.warning),
        summary="\n".join(account.summary),
        outline=_("Terms of service report"),
        marks=marks,
    )
    # PDFium is not thread-safe, and a stranger's PDF may hang or crash it.
    child, given = python_child(marking.__name__), msgspec.msgpack.encode(order)
    try:
        marked = subprocess.run(**child, input=given, capture_output=True, check=True, timeout=READ_SECONDS)
    except subprocess.SubprocessError as error:
        message = _("This PDF could not be highlighted: it is damaged, locked or too large. Use pdf or docx.")
        raise ExportError(message) from error
    return iter([marked.stdout])
