"""PDF files: their text where they have it, and OCR where they are scans."""

from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from claudette.reading import limits, ocr
from claudette.reading.columns import Piece
from claudette.reading.document import DamagedError, Extraction, LimitError, ReadError
from claudette.reading.page_layout import lay_out
from claudette.reading.pdf_text import text_pieces

_SPARSE_PAGE = 400  # characters: a scan may carry a typed header or stamp
_OUTLINES = 2000  # strokes: letters may be drawn as shapes


def read_pdf(data: bytes) -> Extraction:
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            extraction = _read_pages(document)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            message = "This PDF is encrypted and needs a password. Save a copy without one, and retry."
            raise ReadError("encrypted", message) from None
        raise DamagedError("PDF") from None
    # PDFium mends what it can of a truncated file without a word.
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:
        extraction.notices.append("This PDF is truncated, so text may be missing. Download it again.")
    return extraction


def _read_pages(document: pdfium.PdfDocument) -> Extraction:
    if len(document) > limits.MAX_PAGES:
        raise LimitError(limits.MAX_PAGES, "pages")
    pages: list[list[Piece]] = []
    scans, characters = [], 0
    for index in range(len(document)):
        with closing(document[index]) as page:
            pages.append(text_pieces(page))
            text = "".join(piece.text for piece in pages[-1])
            if _is_garbled(text):
                pages[-1] = []
            if _is_garbled(text) or _is_picture(page, pages[-1], is_sparse=len(text) < _SPARSE_PAGE):
                scans.append(index)
        if (characters := characters + len(text)) > limits.MAX_CHARACTERS:
            raise LimitError(limits.MAX_CHARACTERS, "characters")
    unread = _recognise(document, scans, pages)
    paragraphs = lay_out(pages)
    if not unread:
        return Extraction(paragraphs)
    if ocr.is_installed():
        cause = "OCR could not make out the text. Use a clearer scan, or a copy with real text."
    else:
        cause = "Tesseract, which reads scans, is not installed. Install it, or use a copy with real text."
    if sum(len(p.text) for p in paragraphs) < (_SPARSE_PAGE * len(pages) if len(unread) == len(pages) else 1):
        raise ReadError("scanned", f"This PDF is scanned, and {cause}")
    numbers = ", ".join(str(index + 1) for index in unread)
    subject = (
        f"Pages {numbers} are scanned and were" if len(unread) > 1 else f"Page {numbers} is scanned and was"
    )
    return Extraction(paragraphs, [f"{subject} not read: {cause}"])


def _recognise(document: pdfium.PdfDocument, scans: list[int], pages: list[list[Piece]]) -> list[int]:
    """Puts what OCR reads into `pages`, and returns the scans that stay unread."""
    if not scans or not ocr.is_installed():
        return scans
    if len(scans) > limits.MAX_SCANNED_PAGES:
        raise LimitError(limits.MAX_SCANNED_PAGES, "scanned pages")
    unread = []
    for index, pieces in zip(scans, ocr.recognise_pages(document, scans), strict=True):
        if pieces is None:
            unread.append(index)
        elif sum(len(p.text) for p in pieces) > 1.2 * sum(len(p.text) for p in pages[index]):
            pages[index] = pieces
    return unread


def _is_garbled(text: str) -> bool:
    """A font without a character map looks right and reads as noise."""
    return len(text) > 100 and sum(map(str.isalnum, text)) < 0.3 * (
        len(text) - text.count(".") - text.count("_")
    )


def _is_picture(page: pdfium.PdfPage, typed: list[Piece], *, is_sparse: bool) -> bool:
    """Whether the page may show text that is not typed. A picture under much typed text is only paper."""
    covered, strokes = 0.0, 0
    for drawn in page.get_objects(filter=(raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)):
        if drawn.type == raw.FPDF_PAGEOBJ_PATH:
            strokes += raw.FPDFPath_CountSegments(drawn) * is_sparse
            continue
        left, bottom, right, top = _place_on_page(drawn)
        over = sum(
            len(p.text) for p in typed if left < p.right and p.left < right and bottom < -p.middle < top
        )
        covered += (right - left) * (top - bottom) * (over < _SPARSE_PAGE)
    return covered > (0.25 if typed else 0.02) * page.get_width() * page.get_height() or strokes > _OUTLINES


def _place_on_page(drawn: pdfium.PdfObject) -> tuple[float, float, float, float]:
    bounds = drawn.get_bounds()
    while drawn := drawn.container:
        bounds = drawn.get_matrix().on_rect(*bounds)
    return bounds
