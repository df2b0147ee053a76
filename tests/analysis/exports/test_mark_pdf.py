import io

import pypdfium2
import pytest
from pypdf import PdfReader
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

from claudette.analysis.exports import ExportError, export
from tests.support.factories import make_report

REPEATED = "We may close your account at any time."
SPLIT = "We are not liable for any indirect or consequential damages."
PAGES = [
    ["Keep your password secret.", REPEATED, REPEATED, "We are not liable for any in-", "Page 1 of 2"],
    ["Acme terms", "direct or consequential damages. Write to us."],
]


def original():
    file = io.BytesIO()
    canvas = Canvas(file, encrypt=StandardEncryption("", "owner"))  # opens without a password, as many do
    for lines in PAGES:
        for number, line in enumerate(lines):
            canvas.drawString(72, 700 - 30 * number, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def marked(clauses, **fields):
    report = make_report(clauses, **fields)
    for clause in report.clauses:
        clause.page = 1
    return b"".join(export("marked-pdf", [report], original=original()))


def annotations(pdf, subtype):
    pages = enumerate(PdfReader(io.BytesIO(pdf)).pages)
    found = [(number, note.get_object()) for number, page in pages for note in page.annotations or []]
    return [(number, note) for number, note in found if note["/Subtype"] == subtype]


def test_highlights_lie_on_the_clauses_words_and_carry_the_finding():
    pdf = marked([(REPEATED, "TER-24", 3), (REPEATED, "TER-24", 3), (SPLIT, "LTD-1", 2)])
    pages = [page.get_textpage() for page in pypdfium2.PdfDocument(pdf)]
    highlights = annotations(pdf, "/Highlight")
    covered = [
        (n, pages[n].get_text_bounded(*map(float, note["/Rect"])).strip(" .-\x02")) for n, note in highlights
    ]
    assert covered == [
        (0, REPEATED[:-1]),
        (0, REPEATED[:-1]),
        (0, "We are not liable for any in"),
        (1, "direct or consequential damages"),
    ]
    assert highlights[0][1]["/Rect"] != highlights[1][1]["/Rect"]
    assert "Clearly unfair: Unilateral termination" in highlights[0][1]["/Contents"]
    assert "en-test" in pages[2].get_text_range()


def test_a_warning_comes_first_and_a_clause_without_letters_on_the_page_gets_a_note():
    pdf = marked([("Możemy zamknąć konto użytkownika.", "TER-24", 3)], status="partial", notices=["Scanned."])
    assert "Incomplete" in pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()
    assert not annotations(pdf, "/Highlight")
    assert "Możemy zamknąć konto" in annotations(pdf, "/Text")[1][1]["/Contents"]


@pytest.mark.parametrize(
    ("data", "cause"), [(None, "came as a PDF"), (b"text", "came as a PDF"), (b"%PDF-1.4", "damaged")]
)
def test_what_is_no_sound_pdf_is_refused(data, cause):
    with pytest.raises(ExportError, match=cause):
        export("marked-pdf", [make_report()], original=data)
