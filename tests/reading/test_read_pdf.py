import io
import textwrap
from itertools import product

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from sklearn.datasets import load_sample_image

from claudette.reading.document import LEFT_OUT
from tests.reading.files import (
    TERMS,
    as_pdf,
    as_text,
    clauses,
    contract,
    needs_tesseract,
    picture_of,
    reading_of,
    refusal,
)

LEFT = "We may terminate your account at any time and for any reason, and Acme will then delete all that you"
RIGHT = (
    "have stored with the Service, and we are not liable for any damages that you suffer as a result of it."
)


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

    assert reading_of(file.getvalue()).notices[0].count("page 1")


def test_a_pdf_that_lost_its_end_never_passes_as_whole():
    assert "truncated" in reading_of(as_pdf(TERMS)[:-7]).notices[0]


FIRST, LAST = "By using the service you agree to these terms.", "The law of Ireland governs these terms."
WHOLE = f"{LEFT} {RIGHT}"


def page_with(draw, lines=None):
    """Typed lines, and whatever `draw` adds to them."""
    canvas = Canvas(file := io.BytesIO(), pagesize=(600, 600))
    for x, row, text in lines or [(50, 0, FIRST), (50, 9, LAST)]:
        canvas.drawString(x, 550 - 14 * row, text)
    draw(canvas)
    canvas.save()
    return file.getvalue()


def pasted_picture(canvas):
    canvas.drawImage(ImageReader(picture_of(WHOLE)), 38, 437, 408, 108)


def broken_font(canvas):
    """The words show, and the text layer holds other letters."""
    for x, row, line in column(50, WHOLE, 2, width=70):
        text = canvas.beginText(x, 550 - 14 * row)
        canvas.addLiteral(f"/Span <</ActualText <{line.encode().translate(SHIFTED).hex()}>>> BDC")
        text.textOut(line)
        canvas.drawText(text)
        canvas.addLiteral("EMC")


SHIFTED = bytes(code - 3 if 64 < code < 123 else code for code in range(256))


@needs_tesseract
@pytest.mark.parametrize("draw", [pasted_picture, broken_font])
def test_a_paragraph_without_a_true_text_layer_is_read_or_its_page_named(draw, monkeypatch):
    reading = reading_of(page_with(draw))

    assert (clauses(reading), reading.notices) == ([FIRST, WHOLE, LAST], [])
    monkeypatch.setenv("PATH", "")
    reading = reading_of(page_with(draw))
    assert clauses(reading) == [FIRST, LAST]
    assert "(page 1)" in reading.notices[0]


def test_noise_that_the_page_shows_too_is_named_and_not_judged():
    noise = column(50, WHOLE.encode().translate(SHIFTED).decode(), 2, width=70)
    reading = reading_of(drawn([(50, 0, FIRST), *noise, (50, 9, LAST)]))

    assert clauses(reading) == [FIRST, LAST]
    assert "(page 1)" in reading.notices[0]


@pytest.mark.parametrize(
    "image",
    [picture_of("ACME Ltd", "navy", "white", size=60), Image.fromarray(load_sample_image("china.jpg"))],
    ids=["logo", "photo"],
)
def test_a_logo_or_a_photo_needs_no_ocr(image, monkeypatch):
    monkeypatch.setenv("PATH", "")
    logo = ImageReader(image)

    assert reading_of(page_with(lambda canvas: canvas.drawImage(logo, 50, 450, 300, 60))).notices == []


@pytest.mark.parametrize(("x", "every"), [(20, 1), (34, 1), (20, 5), (400, 1)])
def test_line_numbers_stay_out_of_clauses(x, every):
    lines = column(50, f"{WHOLE} {WHOLE} {WHOLE}", width=36)
    numbers = [(x, row, str(row + 1)) for _, row, _ in lines if (row + 1) % every == 0]

    assert clauses(reading_of(drawn(sorted(numbers + lines, key=lambda line: line[1::-1])))) == [WHOLE] * 3


def test_the_numbers_of_clauses_are_no_line_numbers():
    lines = [f"{number} We may suspend the plan at any time." for number in range(1, 9)]

    assert clauses(reading_of(drawn([(50, row, line) for row, line in enumerate(lines)]))) == lines


@pytest.mark.parametrize(("angle", "grey"), [(45, 0.5), (30, 0), (0, 0.85)])
def test_a_tiled_watermark_stays_out_of_clauses(angle, grey):
    def watermark(canvas):
        canvas.setFillGray(grey)
        for x, y in product(range(40, 600, 130), range(30, 600, 40)):
            canvas.saveState()
            canvas.translate(x, y)
            canvas.rotate(angle)
            canvas.drawString(0, 0, "DRAFT COPY")
            canvas.restoreState()

    assert clauses(reading_of(page_with(watermark, column(50, WHOLE, width=60)))) == [WHOLE]


@pytest.mark.parametrize(("rise", "text"), [(3.5, "We may leave."), (-1.5, "We may not leave.")])
def test_a_line_through_a_word_deletes_it_and_one_under_it_does_not(rise, text):
    def rule(canvas):
        start, end = (50 + canvas.stringWidth(words) for words in ("We may ", "We may not"))
        canvas.line(start, 550 + rise, end, 550 + rise)

    reading = reading_of(page_with(rule, [(50, 0, "We may not leave.")]))

    assert (reading.text, reading.remarks) == (text, [LEFT_OUT] * (rise > 0))


@needs_tesseract
@pytest.mark.parametrize("angle", [90, 180])
def test_a_scan_that_lies_on_its_side_or_head(angle):
    assert clauses(reading_of(drawn(scan(f"{WHOLE} {WHOLE}").rotate(angle)))) == [WHOLE] * 2
