"""Writing each format for a contract of 8,000 words, and of ten times that."""

import io
import textwrap

from harness import row, seconds
from reportlab.pdfgen.canvas import Canvas
from synthetic import WORDS_A_CLAUSE, report_of, sentences

from claudette.analysis.exports import FORMATS, export
from claudette.analysis.report import Report


def as_pdf(report: Report) -> bytes:
    canvas, page, line = Canvas(file := io.BytesIO(), (600, 1600)), 1, 0
    for clause in report.clauses:
        if clause.page != page:
            canvas.showPage()
            page, line = page + 1, 0
        for text in textwrap.wrap(clause.text, 90):
            canvas.drawString(20, 1580 - 12 * (line := line + 1), text)
    canvas.save()
    return file.getvalue()


def exporting(format: str, words: int) -> float:
    texts = sentences(words // WORDS_A_CLAUSE)
    report = report_of([text.replace("ż", "z").replace("Ż", "Z") for text in texts])
    original = as_pdf(report) if format == "marked-pdf" else None
    return seconds(lambda: b"".join(export(format, [report], original=original)))


if __name__ == "__main__":
    for format in FORMATS:
        _imports, usual, large = (exporting(format, words) for words in (100, 8_000, 80_000))
        row(f"export {format}", f"8,000 words: {usual:.3f} s", f"80,000: {large:.2f} s")
