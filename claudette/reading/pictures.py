"""Photos and screenshots of terms, on their own or within another document."""

import io
import warnings
from collections.abc import Iterator

from pi_heif import register_heif_opener
from PIL import Image, ImageOps, ImageSequence

from claudette.reading import limits, ocr
from claudette.reading.columns import Piece
from claudette.reading.document import DamagedError, Extraction, Paragraph, ReadError
from claudette.reading.page_layout import lay_out
from claudette.translation import gettext_noop

register_heif_opener()

_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "WEBP", "BMP", "HEIF", "AVIF")
_WIDTH = 2000  # pixels; Tesseract misreads the small print of a screen
_WIDEST = 4000
_PAGE_WIDTH = 600  # points, which the layout's distances assume
_FEWEST_WORDS = 6  # a picture with fewer is a logo or a button


def read_picture(data: bytes) -> Extraction:
    found = Extraction([])
    recogniser = ocr.Recogniser(found)
    pages = [[] if ocr.is_blank(image) else _lines(image, recogniser) for image in _pages(data)]
    found.paragraphs = lay_out([page or [] for page in pages])
    unread = [number for number, page in enumerate(pages, 1) if page is None]
    if unread and not found.paragraphs:
        message = ocr.explained(gettext_noop("This is a picture, and %(cause)s."))
        raise ReadError("scanned", " ".join(found.notices[:1]) or message)
    found.notices += ocr.unread_pages(unread)
    return found


def read_embedded_pictures(found: Extraction) -> None:
    """Puts the text that each picture shows in its place."""
    recogniser = ocr.Recogniser(found)
    texts: dict[bytes, list[Paragraph]] = {}
    for data in dict.fromkeys(paragraph.picture for paragraph in found.paragraphs if paragraph.picture):
        try:
            image = next(_pages(data))
        except DamagedError:  # a drawing, as a rule
            continue
        lines = _lines(image, recogniser) if ocr.shows_text(image) else []
        if lines is None:
            message = gettext_noop("A picture that may hold text was not read: %(cause)s.")
            found.notices.append(ocr.explained(message))
        elif sum(len(line.text.split()) for line in lines) >= _FEWEST_WORDS:
            texts[data] = [Paragraph(paragraph.text) for paragraph in lay_out([lines])]
    found.paragraphs = [
        paragraph
        for old in found.paragraphs
        for paragraph in (texts.pop(old.picture, []) if old.picture else [old])
    ]


def _lines(image: Image.Image, recogniser: ocr.Recogniser) -> list[Piece] | None:
    return recogniser.lines(image, image.width / _PAGE_WIDTH)


def _pages(data: bytes) -> Iterator[Image.Image]:
    """Upright, grey and of a size to be read. The further frames of other formats than TIFF are no pages."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as file:
            for number, frame in enumerate(ImageSequence.Iterator(file) if file.format == "TIFF" else [file]):
                limits.PIXELS.check(frame.width * frame.height)
                limits.SCANNED_PAGES.check(number + 1)
                yield _resized(_grey(ImageOps.exif_transpose(frame)))
    except Image.DecompressionBombError:
        raise limits.PIXELS.error() from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError, KeyError):
        raise DamagedError(gettext_noop("picture")) from None


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda shade: shade / 256)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L")


def _resized(image: Image.Image) -> Image.Image:
    room = (limits.PIXELS.most / (image.width * image.height)) ** 0.5
    factor = min(max(_WIDTH / image.width, 1), 3, _WIDEST / image.width, room)
    return ImageOps.scale(image, max(factor, 1 / image.height), Image.Resampling.LANCZOS)
