"""What is drawn over or beside a page's text: watermarks, lines that strike words out, and pictures."""

import ctypes
import math
from collections import defaultdict
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from claudette.reading.columns import Piece

_THICKEST_RULE = 3  # points
_LONGEST_WATERMARK = 12  # different words
_MOST_MARKS = 1000  # PDFium goes through the whole page for the text of each
_LARGE_TYPE = 30  # points


class Drawing:
    """Boxes are in the page's own space, with y growing down."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.pictures: list[Piece] = []
        self.rules: list[Piece] = list(_struck_by_notes(page))
        self.strokes = 0
        self._page = page
        self._odd_text: dict[tuple[bool, bool], list[pdfium.PdfObject]] = defaultdict(list)
        for drawn in page.get_objects():
            if drawn.type == raw.FPDF_PAGEOBJ_TEXT:
                self._add_text(drawn)
            elif drawn.type == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append(_box(drawn))
            elif drawn.type == raw.FPDF_PAGEOBJ_PATH:
                self.strokes += raw.FPDFPath_CountSegments(drawn)
                if (box := _box(drawn)).height < _THICKEST_RULE < box.right - box.left:
                    self.rules.append(box)

    def hide_watermarks(self) -> None:
        """A watermark is a few words, set aslant, or pale and either large or repeated."""
        groups = [(kind, marks) for kind, marks in self._odd_text.items() if len(marks) <= _MOST_MARKS]
        if not groups:
            return
        with closing(self._page.get_textpage()) as text_page:
            for (is_aslant, is_large), marks in groups:
                words = " ".join(_text(mark, text_page) for mark in marks).split()
                different = len(set(words))
                if different <= _LONGEST_WATERMARK and (is_aslant or is_large or len(words) >= 3 * different):
                    for mark in marks:
                        raw.FPDFPageObj_SetIsActive(mark, False)

    def _add_text(self, drawn: pdfium.PdfObject) -> None:
        matrix, outer = drawn.get_matrix(), drawn
        while outer := outer.container:
            matrix = matrix.multiply(outer.get_matrix())
        is_aslant = 10 < math.degrees(math.atan2(matrix.b, matrix.a)) % 90 < 80
        if is_aslant or _is_pale(drawn):
            self._odd_text[is_aslant, not is_aslant and _box(drawn).height > 0.7 * _LARGE_TYPE].append(drawn)


def _is_pale(drawn: pdfium.PdfObject) -> bool:
    """White print is not: it stands on a dark ground."""
    channels = [ctypes.c_uint() for _ in range(4)]
    if not raw.FPDFPageObj_GetFillColor(drawn, *channels):
        return False
    red, green, blue, opacity = (channel.value for channel in channels)
    return 0 < (255 - (red + green + blue) / 3) * opacity / 255 < 110


def _text(drawn: pdfium.PdfObject, text_page: pdfium.PdfTextPage) -> str:
    buffer = (ctypes.c_ushort * (raw.FPDFTextObj_GetText(drawn, text_page, None, 0) // 2))()
    raw.FPDFTextObj_GetText(drawn, text_page, buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _box(drawn: pdfium.PdfObject) -> Piece:
    bounds = drawn.get_bounds()
    while drawn := drawn.container:
        bounds = drawn.get_matrix().on_rect(*bounds)
    left, bottom, right, top = bounds
    return Piece("", left, -top, right, -bottom)


def _struck_by_notes(page: pdfium.PdfPage) -> list[Piece]:
    rules = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note, corners = raw.FPDFPage_GetAnnot(page, index), raw.FS_QUADPOINTSF()
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
            for line in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                raw.FPDFAnnot_GetAttachmentPoints(note, line, corners)
                middle = -(corners.y1 + corners.y2 + corners.y3 + corners.y4) / 4
                rules.append(Piece("", corners.x1, middle, corners.x2, middle))
        raw.FPDFPage_CloseAnnot(note)
    return rules
