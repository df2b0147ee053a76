"""The process that draws on a PDF. It reads an `Order` and writes the marked file."""

import io
import sys
from dataclasses import dataclass
from itertools import product

import msgspec

from claudette.reading.isolation import cap_memory
from claudette.reading.limits import READ_MEMORY_BYTES

COLOURS = {3: "ff9d94", 2: "ffe066", 0: "d5d8dd"}


@dataclass(frozen=True, slots=True)
class Highlighting:
    text: str
    page: int
    notes: list[tuple[int, str]]  # each finding's level and words


@dataclass(frozen=True, slots=True)
class Order:
    original: bytes
    report: bytes
    report_first: bool
    summary: str
    outline: str
    marks: list[Highlighting]


def draw(order: Order) -> bytes:
    from pypdf import PdfReader, PdfWriter
    from pypdf.annotations import Highlight, Text
    from pypdf.generic import ArrayObject, FloatObject, NameObject, TextStringObject

    from claudette.analysis.exports.locating import Locator

    locator = Locator(order.original)
    writer = PdfWriter(clone_from=PdfReader(locator.plain_copy()))
    notes = [0] * len(writer.pages)

    def note_in_margin(page: int, text: str) -> None:
        box = writer.pages[page].cropbox
        left, top = box.left + 8, box.top - 8 - 24 * (notes[page] % 25)
        notes[page] += 1
        writer.add_annotation(
            page, Text(rect=(left, top - 20, left + 20, top), text=text, title_bar="Claudette")
        )

    note_in_margin(0, order.summary)
    for mark in order.marks:
        by_page = locator.lines(mark.text, mark.page - 1)
        for _, note in () if by_page else mark.notes:  # a scanned page has no letters to highlight
            note_in_margin(min(mark.page, len(notes)) - 1, f"“{mark.text}”\n{note}")
        for (level, note), (page, lines) in product(mark.notes, by_page.items()):
            lefts, bottoms, rights, tops = zip(*lines, strict=True)
            corners = [
                number
                for left, bottom, right, top in lines
                for number in (left, top, right, top, left, bottom, right, bottom)
            ]
            highlight = Highlight(
                rect=(min(lefts), min(bottoms), max(rights), max(tops)),
                quad_points=ArrayObject(map(FloatObject, corners)),
                highlight_color=COLOURS[level],
                printing=True,
                title_bar="Claudette",
            )
            highlight[NameObject("/Contents")] = TextStringObject(note)
            writer.add_annotation(page, highlight)
    position = 0 if order.report_first else len(notes)
    writer.merge(position, io.BytesIO(order.report), outline_item=f"Claudette · {order.outline}")
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


if __name__ == "__main__":
    cap_memory(READ_MEMORY_BYTES)
    sys.stdout.buffer.write(draw(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Order)))
