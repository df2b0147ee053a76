"""PDF files: their text where they have it, and OCR for what they only show."""

from contextlib import closing
from dataclasses import dataclass
from statistics import median
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from claudette.reading import limits
from claudette.reading.columns import Piece
from claudette.reading.document import LEFT_OUT, DamagedError, Extraction, ReadError
from claudette.reading.page_layout import lay_out
from claudette.reading.pdf.gibberish import is_plainly_language, noise_among
from claudette.reading.pdf.overlays import Drawing
from claudette.reading.pdf.text import PageText
from claudette.translation import gettext_noop

if TYPE_CHECKING:
    from PIL import Image

_SPARSE_PAGE = 400  # characters: a scan may carry a typed header or stamp
_OUTLINES = 600  # strokes: letters may be drawn as shapes
_NARROWEST_TEXT = 100  # points
_SCALE = 250 / 72  # pixels to a point
_LONGEST_SIDE = 4000  # pixels

_PARTS = gettext_noop("Text in a picture or a garbled font (page %(pages)s) was not read: %(cause)s.")


@dataclass(slots=True)
class _TypedPage:
    """What a page gives without OCR, and the signs that it needs some."""

    pieces: list[Piece]
    quarter_turns: int
    is_garbled: bool  # some typed text was noise, and is not among the pieces
    is_scan: bool
    has_pictures: bool


def read_pdf(data: bytes) -> Extraction:
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            extraction = _read_pages(document)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            message = gettext_noop(
                "This PDF is encrypted and needs a password. Save a copy without one, and retry."
            )
            raise ReadError("encrypted", message) from None
        raise DamagedError("PDF") from None
    # PDFium mends what it can of a truncated file without a word.
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:
        extraction.notices.append(
            gettext_noop("This PDF is truncated, so text may be missing. Download it again.")
        )
    return extraction


def _read_pages(document: pdfium.PdfDocument) -> Extraction:
    limits.PAGES.check(len(document))
    found, pages, characters = Extraction([]), [], 0
    for index in range(len(document)):
        with closing(document[index]) as page:
            pages.append(_typed(page, found))
        characters += _length(pages[-1].pieces)
        limits.CHARACTERS.check(characters)
    if any(page.is_scan or page.is_garbled or page.has_pictures for page in pages):
        _recognise(document, pages, found)
    found.paragraphs = lay_out([page.pieces for page in pages])
    return found


def _typed(page: pdfium.PdfPage, found: Extraction) -> _TypedPage:
    drawing = Drawing(page)
    drawing.hide_watermarks()
    text = PageText(page, drawing.rules)
    found.remarks += [LEFT_OUT] * text.has_struck_words
    noise = set(map(id, noise_among(text.pieces)))
    pieces = [piece for piece in text.pieces if id(piece) not in noise]
    # A picture under much typed text is only paper.
    bare = [box for box in map(text.placed, drawing.pictures) if _length(_over(box, pieces)) < _SPARSE_PAGE]
    covered = sum((box.right - box.left) * box.height for box in bare) / max(
        page.get_width() * page.get_height(), 1
    )
    is_scan = _length(pieces) < _SPARSE_PAGE and (
        covered > (0.25 if pieces else 0.02) or drawing.strokes > 3 * _OUTLINES
    )
    has_pictures = drawing.strokes > _OUTLINES or any(box.right - box.left > _NARROWEST_TEXT for box in bare)
    return _TypedPage(pieces, text.quarter_turns, bool(noise), is_scan, has_pictures)


def _over(box: Piece, pieces: list[Piece]) -> list[Piece]:
    return [
        p for p in pieces if box.left < p.right and p.left < box.right and box.top < p.middle < box.bottom
    ]


def _length(pieces: list[Piece]) -> int:
    return sum(len(piece.text) for piece in pieces)


def _recognise(document: pdfium.PdfDocument, pages: list[_TypedPage], found: Extraction) -> None:
    """Adds what OCR reads to `pages`, and names those where something stays unread."""
    from claudette.reading import ocr

    recogniser = ocr.Recogniser(found)
    recogniser.count(sum(page.is_scan or page.is_garbled for page in pages))
    scans, parts = list[int](), list[int]()
    for number, page in enumerate(pages, 1):
        is_certain = page.is_scan or page.is_garbled
        if not is_certain and not page.has_pictures:
            continue
        image, scale = _untyped(document, number - 1, page)
        if ocr.is_blank(image) or not (is_certain or ocr.shows_text(image)):
            continue
        lines = recogniser.lines(image, scale, is_counted=is_certain)
        if lines is None or (
            page.is_garbled and not is_plainly_language(" ".join(line.text for line in lines))
        ):
            (scans if page.is_scan else parts).append(number)
        elif not page.is_scan:
            page.pieces = _with_lines(page.pieces, lines)
        elif _length(lines) > 1.2 * _length(page.pieces):
            page.pieces = lines
    typed = sum(_length(page.pieces) for page in pages)
    if (scans or parts) and typed < (_SPARSE_PAGE * len(pages) if len(scans) == len(pages) else 1):
        message = ocr.explained(
            gettext_noop("This PDF is scanned, and %(cause)s.") if scans else _PARTS, parts
        )
        raise ReadError("scanned", " ".join(found.notices[:1]) or message)
    found.notices += ocr.unread_pages(scans)
    found.notices += [ocr.explained(_PARTS, parts)] if parts else []


def _untyped(document: pdfium.PdfDocument, index: int, known: _TypedPage) -> tuple["Image.Image", float]:
    """The page as it looks, upright, without the text that is known already. A scan is left whole."""
    limits.on_progress.get()()
    with closing(document[index]) as page:
        Drawing(page).hide_watermarks()
        scale = min(_SCALE, _LONGEST_SIDE / max(*page.get_size(), 1))
        rotation = (-90 * known.quarter_turns - page.get_rotation()) % 360
        image = page.render(scale=scale, rotation=rotation, grayscale=True).to_pil().copy()
    for piece in () if known.is_scan else known.pieces:
        edges = (piece.left - 2, piece.top - 1, piece.right + 2, piece.bottom + 1)
        image.paste(255, tuple(round(min(max(edge * scale, 0), _LONGEST_SIDE)) for edge in edges))
    return image, scale


def _with_lines(typed: list[Piece], recognised: list[Piece]) -> list[Piece]:
    """Each recognised line after the typed one above it, in the same size so that it makes no heading."""
    pieces = list(typed)
    for line in recognised:
        line.top = line.bottom - median(piece.height for piece in typed or [line])
        above = [
            i
            for i, p in enumerate(pieces)
            if p.middle < line.middle and p.left < line.right and line.left < p.right
        ]
        pieces.insert(max(above, key=lambda i: pieces[i].middle, default=-1) + 1, line)
    return pieces
