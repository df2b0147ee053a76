"""A Word file's text as the reader sees it, tied to the XML that holds it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

from docx.oxml.ns import qn
from lxml import etree
from rapidfuzz.distance import Indel

from claudette.analysis.exports.characters import letters_of
from claudette.analysis.report import Clause, Report
from claudette.reading.document import PARAGRAPH_BREAK, Span
from claudette.reading.office.docx import CHARACTERS, SKIPPED
from claudette.reading.office.docx_styles import Styles

Element = Any  # lxml's
P, R, T, RPR = qn("w:p"), qn("w:r"), qn("w:t"), qn("w:rPr")
NOTE_MARKS = (qn("w:footnoteReference"), qn("w:endnoteReference"))

_MARKER_LETTERS = 16  # that may stand between two clauses


@dataclass(slots=True)
class TextPiece:
    """Characters that one element gives. A paragraph gives its end."""

    start: int
    text: str
    node: Element
    host: Element | None  # the body's run that leads to it, if it is in a note or a text box

    @property
    def run(self) -> Element:
        """None for a paragraph's end."""
        parent = self.node.getparent()
        return parent if parent.tag == R else None


@dataclass(slots=True)
class WordField:
    """A cross-reference, link or the like: the runs that define it, and the text that it shows."""

    start: int
    end: int = 0
    runs: list[Element] = field(default_factory=list)


class WordText:
    def __init__(self, report: Report, styles: Element) -> None:
        self._report, self._styles = report, Styles(_bare(styles))
        self.pieces: list[TextPiece] = []
        self.fields: list[WordField] = []
        self.notes: dict[tuple[str, str], tuple[int, Element]] = {}  # their numbers, and the runs that cite
        self._open_fields: list[WordField] = []
        self._length = 0

    def read(self, parent: Element, host: Element | None = None, number: int = 0) -> None:
        """Call it for the body, the notes and the margins, in that order, and then `index`."""
        if number:
            self._add(f"[{number}] ", parent, host)
        for element in parent.iterchildren(etree.Element):
            if element.tag == P:
                boxes: list[Element] = []
                style = element.find(f"{qn('w:pPr')}/{qn('w:pStyle')}")
                self._read_runs(element, None if style is None else style.get(qn("w:val")), host, boxes)
                self._add(PARAGRAPH_BREAK, element, host)
                for box in boxes:
                    self.read(box, next(box.iterancestors(R)) if host is None else host)
            elif _name(element) not in SKIPPED and element.find(f"{qn('w:trPr')}/{qn('w:del')}") is None:
                self.read(element, host)

    def index(self) -> None:
        self.text = "".join(piece.text for piece in self.pieces)
        self._letters, self._places = letters_of(self.text)
        self._report_letters, self._report_places = letters_of(self._report.text)

    def locate(self, clauses: Sequence[Clause]) -> dict[int, int] | None:
        """Where each character of neighbouring clauses is, by its offset in the report. It never guesses."""
        found: dict[int, int] = {}
        after = None
        for clause in clauses:
            first, last = (bisect_left(self._report_places, at) for at in (clause.words_start, clause.end))
            if not (letters := self._report_letters[first:last]):
                continue
            if after is None:
                at = self._same_occurrence(letters, first)
            else:
                at = self._letters.find(letters, after, after + _MARKER_LETTERS + len(letters))
            if at < 0:
                return None
            after = at + len(letters)
            here = self._report_places[first], self._report_places[last - 1] + 1
            found |= self._aligned(here, (self._places[at], self._places[after - 1] + 1), found)
        return found or None

    def between(self, start: int, end: int) -> list[TextPiece]:
        """The pieces of this stretch, cut to fit. Each but a paragraph's end is alone in its run."""
        first, last = self._cut(start), self._cut(end)
        for piece in self.pieces[first:last]:
            if piece.run is not None:
                _isolate(piece.node)
        return self.pieces[first:last]

    def in_runs(self, start: int, end: int) -> list[TextPiece]:
        return [piece for piece in self.between(start, end) if piece.run is not None]

    def piece_at(self, index: int) -> TextPiece:
        return self.pieces[bisect_right(self.pieces, index, key=lambda piece: piece.start) - 1]

    def _read_runs(self, parent: Element, style: str | None, host: Element, boxes: list[Element]) -> None:
        for element in parent.iterchildren(etree.Element):
            name = _name(element)
            if element.tag == T:
                self._add(element.text or "", element, host)
            elif name in CHARACTERS:
                self._add(CHARACTERS[name].replace("\n", " "), element, host)
            elif element.tag in NOTE_MARKS:
                note = name.removesuffix("Reference"), element.get(qn("w:id"))
                self._add(f"[{self.notes.setdefault(note, (len(self.notes) + 1, parent))[0]}]", element, host)
            elif name in ("fldChar", "instrText"):
                self._note_field(element)
            elif name == "txbxContent":
                boxes.append(element)
            elif name not in SKIPPED and not (element.tag == R and self._is_hidden(element, style)):
                self._read_runs(element, style, host, boxes)

    def _note_field(self, element: Element) -> None:
        kind = element.get(qn("w:fldCharType"))
        if kind == "begin":
            self._open_fields.append(WordField(self._length))
        if self._open_fields:
            self._open_fields[-1].runs.append(element)
            if kind == "end":
                self.fields.append(self._open_fields.pop())
                self.fields[-1].end = self._length

    def _is_hidden(self, run: Element, style: str | None) -> bool:
        shell = ElementTree.Element("r")
        shell.extend(map(_bare, run.iterchildren(RPR)))
        return self._styles.omits(shell, style)

    def _add(self, text: str, node: Element, host: Element | None) -> None:
        if text:
            self.pieces.append(TextPiece(self._length, text, node, host))
            self._length += len(text)

    def _same_occurrence(self, letters: str, start: int) -> int:
        """The third of five in the report is the third of five in the file."""
        in_report, in_file = (list(_all(letters, each)) for each in (self._report_letters, self._letters))
        return in_file[in_report.index(start)] if len(in_report) == len(in_file) else -1

    def _aligned(self, here: Span, there: Span, taken: dict[int, int]) -> dict[int, int]:
        """Between a clause's first and last letters, and on over the punctuation and numbers around them."""
        text = self._report.text
        blocks = Indel.opcodes(text[slice(*here)], self.text[slice(*there)]).as_matching_blocks()
        found = {here[0] + b.a + n: there[0] + b.b + n for b in blocks for n in range(b.size)}
        for at, index, step in ((here[0] - 1, there[0] - 1, -1), (here[1], there[1], 1)):
            for _ in range(_MARKER_LETTERS):
                inside = 0 <= at < len(text) and 0 <= index < len(self.text) and at not in taken
                if not inside or not _alike(text[at], self.text[index]):
                    break
                found[at], at, index = index, at + step, index + step
        return found

    def _cut(self, index: int) -> int:
        """The number of the piece that starts here, after splitting a text if none did."""
        number = bisect_left(self.pieces, index, key=lambda piece: piece.start)
        piece = self.pieces[max(number - 1, 0)]
        if piece.node.tag == T and 0 < (size := index - piece.start) < len(piece.text):
            piece.node.set(qn("xml:space"), "preserve")
            rest = TextPiece(index, piece.text[size:], deepcopy(piece.node), piece.host)
            piece.node.addnext(rest.node)
            piece.node.text, rest.node.text = piece.text, _ = piece.text[:size], rest.text
            self.pieces.insert(number, rest)
        return number


def _isolate(node: Element) -> Element:
    """Leaves it alone in its run, whose other content moves to runs of the same look on either side."""
    run = node.getparent()
    before = [each for each in node.itersiblings(preceding=True) if each.tag != RPR][::-1]
    for others, put in ((before, run.addprevious), (list(node.itersiblings()), run.addnext)):
        if others:
            twin = run.makeelement(R, run.attrib)
            twin.extend([*map(deepcopy, run.iterchildren(RPR)), *others])
            put(twin)
    return run


def runs_of(found: WordField) -> list[Element]:
    return [_isolate(node) for node in found.runs]


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _bare(element: Element) -> ElementTree.Element:
    """Without namespaces, as the reader takes it."""
    bare = ElementTree.Element(_name(element), {key.rpartition("}")[2]: v for key, v in element.items()})
    bare.extend(map(_bare, element.iterchildren(etree.Element)))
    return bare


def _alike(one: str, other: str) -> bool:
    return one == other or (one == " " and other.isspace() and other != "\n")


def _all(wanted: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(wanted, at + 1)) >= 0:
        yield at
