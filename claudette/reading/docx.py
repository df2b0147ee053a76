"""Word documents, with tracked changes as accepted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from claudette.reading import limits
from claudette.reading.document import DamagedError, Extraction, LimitError, Paragraph, ReadError
from claudette.reading.docx_styles import Numbering, Styles, value_of
from claudette.reading.genre import is_small_print
from claudette.reading.plain import read_lines

_SKIPPED = frozenset({"del", "moveFrom", "pPr", "rPr", "Fallback", "sdtPr"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MAIN_PART = re.compile(r"word/document\d*\.xml")
_MARGIN_PART = re.compile(r"word/(?:header|footer)\d*\.xml")


def read_docx(data: bytes) -> Extraction:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Document(archive).read()
    except (zipfile.BadZipFile, zlib.error, ParseError, EOFError, NotImplementedError):
        raise DamagedError("Word document") from None


class _Document:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._main = next(filter(_MAIN_PART.fullmatch, archive.namelist()), "")
        if not self._main:
            raise ReadError(
                "unsupported_format",
                "This is a ZIP archive or an office file other than DOCX. "
                "Unpack it, or save it as DOCX or PDF.",
            )
        self._unpacked = 0
        self._styles = Styles(self._part("word/styles.xml"))
        self._numbering = Numbering(self._part("word/numbering.xml"))
        self._notes: dict[tuple[str, str | None], int] = {}
        self._unread_parts = False

    def read(self) -> Extraction:
        paragraphs = list(self._blocks(self._part(self._main)))
        for kind in ("footnote", "endnote"):
            for note in self._part(f"word/{kind}s.xml"):
                number = self._notes.get((kind, note.get("id")))
                if number and (texts := list(self._blocks(note))):
                    texts[0].text = f"[{number}] {texts[0].text}"
                    paragraphs += texts
        paragraphs += self._sentences_in_margins()
        notice = "The document embeds another file, which was not read. Save it again from Word, and retry."
        return Extraction(paragraphs, [notice] if self._unread_parts else [])

    def _part(self, name: str) -> Element:
        """A part's XML, without namespaces, which differ between strict and transitional files."""
        if name not in self._archive.namelist():
            return Element("missing")
        entry = self._archive.getinfo(name)
        if entry.flag_bits & 1:
            raise ReadError("encrypted", "This file needs a password. Save a copy without one, and retry.")
        self._unpacked += entry.file_size
        if self._unpacked > limits.MAX_UNPACKED_BYTES:
            raise LimitError(limits.MAX_UNPACKED_BYTES // limits.MEGABYTE, "MB of unpacked text")
        with self._archive.open(entry) as part:
            root = fromstring(part.read(entry.file_size))
        level = [root]
        for _ in range(limits.MAX_NESTING):
            for element in level:
                element.tag = element.tag.rpartition("}")[2]
                if element.keys():
                    element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
            level = [child for element in level for child in element]
        if level:
            raise LimitError(limits.MAX_NESTING, "levels of nesting")
        return root

    def _sentences_in_margins(self) -> list[Paragraph]:
        """Small print sometimes sits in a footer; titles and page numbers there are left out."""
        parts = map(self._part, filter(_MARGIN_PART.fullmatch, self._archive.namelist()))
        return list(
            {p.text: p for part in parts for p in self._blocks(part) if is_small_print(p.text)}.values()
        )

    def _blocks(self, parent: Element) -> Iterator[Paragraph]:
        carried = ""
        for element in parent:
            if element.tag == "p":
                boxes: list[Element] = []
                text = carried + "".join(self._runs(element, boxes))
                # Accepting a deleted paragraph mark joins the paragraph to the next.
                is_joined = any(element.find(f"pPr/rPr/{mark}") is not None for mark in ("del", "moveFrom"))
                carried = text if is_joined else ""
                if not is_joined:
                    yield from self._paragraphs(element, text)
                for box in boxes:
                    yield from self._blocks(box)
            elif element.tag == "tr":
                yield from self._row(element)
            elif element.tag == "altChunk":
                self._unread_parts = True
            elif element.tag not in _SKIPPED:
                yield from self._blocks(element)
        yield from read_lines(carried)

    def _row(self, row: Element) -> list[Paragraph]:
        if row.find("trPr/del") is not None:
            return []
        paragraphs = list(self._blocks(row))
        joined = Paragraph.joined_cells(paragraphs, sum(1 for _ in row.iter("tc")))
        return [joined] if joined else paragraphs

    def _runs(self, parent: Element, boxes: list[Element]) -> Iterator[str]:
        for element in parent:
            if element.tag == "t":
                yield (element.text or "").replace("\n", " ")
            elif element.tag in _CHARACTERS:
                yield _CHARACTERS[element.tag]
            elif element.tag in ("footnoteReference", "endnoteReference"):
                note = (element.tag.removesuffix("Reference"), element.get("id"))
                yield f"[{self._notes.setdefault(note, len(self._notes) + 1)}]"
            elif element.tag == "txbxContent":
                boxes.append(element)
            elif element.tag not in _SKIPPED:
                yield from self._runs(element, boxes)

    def _paragraphs(self, element: Element, text: str) -> list[Paragraph]:
        style = value_of(element, "pPr/pStyle")
        list_id = value_of(element, "pPr/numPr/numId") or self._styles.inherited(style, "pPr/numPr/numId")
        level = value_of(element, "pPr/numPr/ilvl") or self._styles.inherited(style, "pPr/numPr/ilvl")
        marker, depth = self._numbering.next_marker(list_id, level)
        if not text.strip():
            return []
        paragraphs = read_lines(f"{marker} {text.lstrip()}")
        rank = self._styles.heading_rank(style)
        for paragraph in paragraphs:
            paragraph.kind, paragraph.depth = "heading" if rank else "paragraph", rank or depth
        return paragraphs
