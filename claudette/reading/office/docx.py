"""Word documents, with tracked changes as accepted."""

import posixpath
import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from claudette.reading.document import LEFT_OUT, Extraction, Paragraph, ReadError
from claudette.reading.office.docx_styles import Numbering, Styles, value_of
from claudette.reading.office.package import UNREAD_PART, Package
from claudette.reading.plain import read_lines
from claudette.reading.subjects import small_print

MAIN_PART = re.compile(r"word/document\d*\.xml")

SKIPPED = frozenset({"del", "moveFrom", "pPr", "rPr", "Fallback", "sdtPr"})
CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MARGIN_PART = re.compile(r"word/(?:header|footer)\d*\.xml")


class WordDocument:
    def __init__(self, package: Package, main: str, read_embedded: Callable[[bytes], Extraction]) -> None:
        self._package, self._main, self._read_embedded = package, main, read_embedded
        self._styles = Styles(package.xml("word/styles.xml"))
        self._numbering = Numbering(package.xml("word/numbering.xml"))
        self._notes: dict[tuple[str, str | None], int] = {}
        self._targets = {
            link.get("Id"): posixpath.normpath(posixpath.join("/word", link.get("Target", "")))[1:]
            for link in package.xml(f"word/_rels/{posixpath.basename(main)}.rels")
        }
        self._found = Extraction([])

    def read(self) -> Extraction:
        paragraphs = list(self._blocks(self._package.xml(self._main)))
        self._targets.clear()  # the other parts number their links afresh
        for kind in ("footnote", "endnote"):
            for note in self._package.xml(f"word/{kind}s.xml"):
                number = self._notes.get((kind, note.get("id")))
                if number and (texts := list(self._blocks(note))):
                    texts[0].text = f"[{number}] {texts[0].text}"
                    paragraphs += texts
        margins = map(self._package.xml, filter(_MARGIN_PART.fullmatch, self._package.names))
        self._found.paragraphs = paragraphs + small_print([p for part in margins for p in self._blocks(part)])
        return self._found

    def _chunk(self, link: str | None) -> list[Paragraph]:
        """A file of any format, which Word merges into the text when it opens the document."""
        try:
            if data := self._package.data(self._targets.get(link, "")):
                return self._found.absorb(self._read_embedded(data))
        except ReadError as error:
            if error.code == "too_large":
                raise
        self._found.notices.append(UNREAD_PART)
        return []

    def _blocks(self, parent: Element) -> Iterator[Paragraph]:
        carried = ""
        for element in parent:
            if element.tag == "p":
                boxes: list[Element] = []
                text = carried + "".join(self._runs(element, value_of(element, "pPr/pStyle"), boxes))
                # Accepting a deleted paragraph mark joins the paragraph to the next.
                is_joined = any(element.find(f"pPr/rPr/{mark}") is not None for mark in ("del", "moveFrom"))
                carried = text if is_joined else ""
                if not is_joined:
                    yield from self._paragraphs(element, text)
                for box in boxes:
                    yield from self._blocks(box)
                    yield from self._package.picture(self._targets.get(box.get("embed") or box.get("id"), ""))
            elif element.tag == "tr":
                if element.find("trPr/del") is None:
                    cells = list(self._blocks(element))
                    yield from Paragraph.joined_cells(cells, len(element.findall(".//tc")))
            elif element.tag == "altChunk":
                yield from self._chunk(element.get("id"))
            elif element.tag not in SKIPPED:
                yield from self._blocks(element)
        yield from read_lines(carried)

    def _runs(self, parent: Element, style: str | None, boxes: list[Element]) -> Iterator[str]:
        for element in parent:
            if element.tag == "t":
                yield (element.text or "").replace("\n", " ")
            elif element.tag in CHARACTERS:
                yield CHARACTERS[element.tag]
            elif element.tag in ("footnoteReference", "endnoteReference"):
                note = (element.tag.removesuffix("Reference"), element.get("id"))
                yield f"[{self._notes.setdefault(note, len(self._notes) + 1)}]"
            elif element.tag == "del" or (element.tag == "r" and self._styles.omits(element, style)):
                if any(text.text for text in element.iter() if text.tag in ("t", "delText")):
                    self._found.remarks.append(LEFT_OUT)
            elif element.tag == "OLEObject" and not element.get("ProgID", "").startswith("Equation"):
                self._found.notices.append(UNREAD_PART)
            elif element.tag in ("txbxContent", "blip", "imagedata"):
                boxes.append(element)
            elif element.tag not in SKIPPED:
                yield from self._runs(element, style, boxes)

    def _paragraphs(self, element: Element, text: str) -> list[Paragraph]:
        style = value_of(element, "pPr/pStyle")
        list_id = value_of(element, "pPr/numPr/numId") or self._styles.inherited(style, "pPr/numPr/numId")
        level = value_of(element, "pPr/numPr/ilvl") or self._styles.inherited(style, "pPr/numPr/ilvl")
        marker, depth = self._numbering.next_marker(list_id, level)
        if not text.strip():
            return []
        rank = self._styles.heading_rank(style)
        return [paragraph.styled(rank, depth) for paragraph in read_lines(f"{marker} {text.lstrip()}")]
