import io
import shutil
import textwrap

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tests.reading.files import TERMS, as_pdf, as_text, clauses, contract, reading_of, refusal

LEFT = "We may terminate your account at any time and for any reason, and Acme will then delete all that you"
RIGHT = (
    "have stored with the Service, and we are not liable for any damages that you suffer as a result of it."
)
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def drawn(*pages, angle=0):
    """Each page is a picture, or (x, row, text) in the order of drawing."""
    canvas = Canvas(file := io.BytesIO(), pagesize=(600, 600))
    for page in pages:
        canvas.translate(300, 300)
        canvas.rotate(angle)
        if isinstance(page, Image.Image):
            canvas.drawImage(ImageReader(page), -300, -300, 600, 600)
        else:
            for x, row, text in page:
                canvas.drawString(x - 300, 250 - 14 * row, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def column(x, text, first_row=0, width=32):
    return [(x, row, line) for row, line in enumerate(textwrap.wrap(text, width), first_row)]


def scan(text):
    return pypdfium2.PdfDocument(drawn(column(50, text, width=60)))[0].render(scale=2).to_pil()


@pytest.mark.parametrize("order", [lambda line: line[0], lambda line: line[1], lambda line: -line[0]])
def test_columns_are_read_in_order_however_they_were_drawn(order):
    title = "These terms govern your use of the service from the day on which you sign up."
    lines = [(50, 0, title), *sorted(column(50, LEFT, 2) + column(300, RIGHT, 2), key=order)]

    assert clauses(reading_of(drawn(lines))) == [title, f"{LEFT} {RIGHT}"]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page(angle):
    assert clauses(reading_of(drawn(column(50, f"{LEFT} {RIGHT}"), angle=angle))) == [f"{LEFT} {RIGHT}"]


def test_a_table_cell_is_not_mixed_with_its_label():
    lines = [(50, 0, "End of"), (50, 1, "contract"), *column(150, f"{LEFT} {RIGHT}", width=60)]

    assert f"{LEFT} {RIGHT}" in clauses(reading_of(drawn(lines)))


def test_words_and_sentences_are_joined_across_pages_without_their_margins():
    first = [(50, 0, "We accept no liability for any inci-"), (50, 1, "dental damages, or for any third-")]
    second = [(50, 0, "party content. Fees are not refunded.")]
    pages = [
        [(50, -2, "Acme Terms"), *lines, (290, 37, f"{n} / 2")] for n, lines in enumerate([first, second], 1)
    ]

    reading = reading_of(drawn(*pages))

    assert clauses(reading) == [
        "We accept no liability for any incidental damages, or for any third-party content.",
        "Fees are not refunded.",
    ]
    assert [segment.page for segment in reading.segments] == [1, 2]


def test_a_term_in_the_running_footer_is_kept_once():
    term = "Any dispute goes to the courts of Delaware."
    pages = [[(50, 0, text), (50, 37, term)] for text in ("Fees apply.", "We may leave.", "You may not.")]

    assert clauses(reading_of(drawn(*pages))) == ["Fees apply.", "We may leave.", "You may not.", term]


def test_clauses_that_differ_only_in_numbers_are_no_running_header():
    paragraphs = contract("\n".join(f"{n}. We may suspend plan {n} at any time." for n in range(1, 150)))

    assert reading_of(as_pdf(paragraphs)).text == as_text(paragraphs).decode()


def test_pages_that_are_all_alike_keep_their_text():
    assert (
        "We may close your account." in reading_of(drawn(*[[(50, 0, "We may close your account.")]] * 3)).text
    )


@needs_tesseract
def test_a_scanned_page_is_read_and_an_illegible_one_named():
    noise = Image.effect_noise((60, 60), 90).convert("RGB")

    reading = reading_of(drawn([(50, 0, "Fees apply.")], scan(f"{LEFT} {RIGHT}"), noise, scan("")))

    assert clauses(reading) == ["Fees apply.", f"{LEFT} {RIGHT}"]
    assert reading.segments[-1].page == 2
    assert reading.notices[0].startswith("Page 3 is scanned")


def test_without_tesseract_a_scan_fails_and_a_part_scan_names_its_pages(monkeypatch):
    monkeypatch.setenv("PATH", "")
    picture = scan(LEFT)

    assert "Tesseract" in refusal(drawn(picture)).message
    assert "Pages 2, 4 " in reading_of(drawn([(50, 0, "Fees apply.")], picture, [], picture)).notices[0]


def test_a_large_picture_beside_typed_text_is_not_passed_over(monkeypatch):
    monkeypatch.setenv("PATH", "")
    canvas = Canvas(file := io.BytesIO(), pagesize=(600, 600))
    for row in range(8):
        canvas.drawString(20, 560 - 14 * row, LEFT)
    canvas.beginForm("pasted")
    canvas.drawImage(ImageReader(scan(RIGHT)), 0, 0, 50, 35)
    canvas.endForm()
    canvas.scale(10, 10)
    canvas.doForm("pasted")
    canvas.save()

    assert reading_of(file.getvalue()).notices[0].startswith("Page 1 ")


def test_a_pdf_that_lost_its_end_never_passes_as_whole():
    assert "truncated" in reading_of(as_pdf(TERMS)[:-7]).notices[0]
