"""A Word file to put comments and tracked changes into: the user's own, or one built from the text."""

import io
import zipfile
from collections.abc import Sequence
from copy import deepcopy
from datetime import datetime, time
from itertools import count

import docx
from docx.comments import Comment
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.opc.oxml import serialize_part_xml
from docx.opc.part import Part
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Cm
from lxml import etree

from claudette.analysis.exports.account import Account
from claudette.analysis.exports.characters import printable
from claudette.analysis.exports.word_text import NOTE_MARKS, RPR, Element, P, R, T, WordText, runs_of
from claudette.analysis.report import Clause
from claudette.analysis.suggestions import TrackedChange
from claudette.reading.document import PARAGRAPH_BREAK
from claudette.reading.limits import UNPACKED_BYTES
from claudette.reading.markers import without_markers

AUTHOR = "Claudette"
_ID = qn("w:id")
_INSERTIONS = (qn("w:ins"), qn("w:moveTo"))
_WRAPPERS = (qn("w:hyperlink"), qn("w:fldSimple"), qn("w:smartTag"))
_DELETED = {T: qn("w:delText"), qn("w:instrText"): qn("w:delInstrText")}
_NOTES = {"footnote": RELATIONSHIP_TYPE.FOOTNOTES, "endnote": RELATIONSHIP_TYPE.ENDNOTES}
_HISTORY = ("w:rPrChange", "w:ins", "w:del")


class WordFile:
    def __init__(self, account: Account) -> None:
        self._account, self._ = account, account.words.gettext
        own = self._own()
        self.is_own, self.word = own is not None, own or _built(account)
        self._text = WordText(account.report, self.word.styles.element)
        self._note_parts: list[tuple[Part, Element]] = []
        roots = self._read()
        used = (each.get(_ID, "") for root in roots for each in root.iterfind(f".//*[@{_ID}]"))
        self._revision_ids = count(max((int(each) for each in used if each.isdecimal()), default=0) + 1)
        self._date = f"{account.options.day.isoformat()}T00:00:00Z"
        # python-docx reads all the comments' ids to add one, which makes many take minutes.
        self._comments = self.word.comments._comments_part
        self._blank = self.word.comments.add_comment(author=AUTHOR, initials="C")._comment_elm
        self._blank.set(qn("w:date"), self._date)
        self._comment_ids = count(self._blank.id)
        self._comments.element.remove(self._blank)
        self._touched: dict[Element, None] = {}  # the paragraphs that lose text
        self._revisions: list[Element] = []
        self._unplaced: list[tuple[str, list[str]]] = []

    def mark(
        self,
        clauses: Sequence[Clause],
        comments: Sequence[list[str]],
        changes: Sequence[TrackedChange] = (),
        proposal: str = "",
    ) -> list[Element]:
        """Comments on neighbouring clauses, and changes them. Returns their runs.

        If they are not found, `proposal` takes the changes' place in the comment.
        """
        if (places := self._text.locate(clauses)) is None:
            self._unplaced += [(printable(clauses[0].text), [*lines, proposal]) for lines in comments]
            return []
        own = [index for at, index in places.items() if clauses[0].start <= at < clauses[-1].end]
        pieces = self._text.in_runs(min(own), max(own) + 1)
        look = max(pieces, key=lambda piece: len(piece.text)).node.getparent().find(RPR)
        spans = [(_span(change, places), change.text) for change in changes]
        for (start, end), _ in spans:
            self._text.between(start, end)
        runs = [piece.run for piece in self._text.in_runs(min(own), max(own) + 1)]
        opener, last = next(runs[0].iterancestors(P)), runs[-1]
        for (start, end), text in spans:
            inserted = self._change(start, end, text, look, opener)
            if inserted is not None and end > max(own) and _paragraph(inserted) is _paragraph(last):
                last = inserted
        host = pieces[0].host
        for lines in comments:
            self._comment(lines, *((runs[0], last) if host is None else (host, host)))
        return runs

    def save(self, summary: list[str]) -> bytes:
        """`summary` is a comment at the top, where the clauses that were not found are named too."""
        self._drop_emptied()
        notices = self._notices()
        for notice in notices:
            self._account.options.notify(notice)
        quoted = (
            [*lines, self._("Not found in this file: “%(clause)s”") % {"clause": clause}]
            for clause, lines in self._unplaced
        )
        in_body = (piece.run for piece in self._text.pieces if piece.host is None)
        top = next((run for run in in_body if run is not None), None)
        if top is None:
            top = self.word.add_paragraph().add_run()._r
        for lines in filter(None, [[*summary, *notices], *quoted]):
            self._comment(lines, top, top)
        return self._bytes()

    def accepted(self) -> bytes:
        """With our changes made, and earlier revisions as they were."""
        self._drop_emptied()
        ours = [(revision, revision.getparent()) for revision in self._revisions]
        joined = [
            _paragraph(parent) for each, parent in ours if parent.tag == RPR and each.tag == qn("w:del")
        ]
        for revision, parent in ours:
            for run in list(revision) if revision.tag == qn("w:ins") else ():
                revision.addprevious(run)
            parent.remove(revision)
        for paragraph in joined:
            _join_to_next(paragraph)
        return self._bytes()

    def _bytes(self) -> bytes:
        for part, root in self._note_parts:
            part._blob = serialize_part_xml(root)
        self.word.save(file := io.BytesIO())
        return file.getvalue()

    def _notices(self) -> list[str]:
        clauses = dict.fromkeys(clause for clause, _ in self._unplaced)
        named = "; ".join(f"“{clause[:80]}{'…' * (len(clause) > 80)}”" for clause in clauses)
        unplaced = self._(
            "These clauses could not be located in the file, and have only a comment: %(clauses)s"
        )
        rebuilt = self._("The Word file could not be opened for marking, so this one is built from its text.")
        is_word = b"word/document" in (self._account.options.original or b"")
        return [unplaced % {"clauses": named}] * bool(clauses) + [rebuilt] * (is_word and not self.is_own)

    def _own(self) -> Document | None:
        file = io.BytesIO(self._account.options.original or b"")
        try:
            size = sum(entry.file_size - entry.compress_size for entry in zipfile.ZipFile(file).infolist())
            word = docx.Document(file) if size <= UNPACKED_BYTES.most else None
            return word if word and word.element.body is not None else None
        except (zipfile.BadZipFile, OpcError, etree.XMLSyntaxError, KeyError, ValueError, AttributeError):
            return None

    def _read(self) -> list[Element]:
        """Returns each part's root."""
        text, roots = self._text, [self.word.element]
        text.read(self.word.element)
        links = [link for link in self.word.part.rels.values() if not link.is_external]
        for kind, reltype in _NOTES.items():
            for part in (link.target_part for link in links if link.reltype == reltype):
                roots.append(parse_xml(part.blob))
                self._note_parts.append((part, roots[-1]))
                for note in roots[-1]:
                    if cited := text.notes.get((kind, note.get(_ID))):
                        text.read(note, cited[1], cited[0])
        top = next(self.word.element.iter(R), None)  # Word takes no comment in a margin
        for link in links:
            if link.reltype in (RELATIONSHIP_TYPE.HEADER, RELATIONSHIP_TYPE.FOOTER) and top is not None:
                roots.append(link.target_part.element)
                text.read(roots[-1], top)
        text.index()
        return roots

    def _change(self, start: int, end: int, text: str, look: Element, opener: Element) -> Element | None:
        """Returns the run that was inserted, if any."""
        pieces = self._text.between(start, end)
        ends = [piece for piece in pieces if piece.node.tag == P]
        in_runs = [piece for piece in pieces if piece.run is not None]
        first = [piece for piece in in_runs if not ends or piece.start < ends[0].start]
        # New words follow the old ones in the first paragraph, so that they have its number and indent.
        at = first[-1].start + len(first[-1].text) if first else start
        inserted = self._insert(at, text, look, opener) if text else None
        runs = [piece.run for piece in in_runs if piece.node.tag not in NOTE_MARKS]
        fields = (each for each in self._text.fields if start <= each.start < each.end <= end)
        for run in [*runs, *(run for each in fields for run in runs_of(each))]:
            self._delete(run)
        self._touched |= {_paragraph(piece.node): None for piece in in_runs}
        # Unless it ends with a paragraph, its last paragraph joins the first.
        if not self._text.text[end : end + 2].strip(" ").startswith("\n"):
            for piece in ends:
                self._delete_mark(piece.node)
        return inserted

    def _delete(self, run: Element) -> None:
        if run.getparent().tag == qn("w:del"):
            return
        before = run.getprevious()
        if before not in self._revisions[-1:] or before.tag != qn("w:del"):
            run.addprevious(before := self._revision("w:del"))
        before.append(run)
        for node in run:
            node.tag = _DELETED.get(node.tag, node.tag)

    def _insert(self, at: int, text: str, look: Element, opener: Element) -> Element:
        previous = self._text.between(self._text.piece_at(at - 1).start, at) if at else []
        follows = bool(previous) and previous[-1].run is not None
        neighbour = previous[-1] if follows else self._text.between(at, at + 1)[0]
        place, paragraph = neighbour.run, _paragraph(neighbour.node)
        for each in self._text.fields:
            if each.start < each.end and at == (each.end if follows else each.start):
                place = runs_of(each)[-1 if follows else 0]
        lines = [printable(line) for line in text.split(PARAGRAPH_BREAK)]
        following = paragraph.getnext()
        is_last = self._text.text[at : at + 3].lstrip(" ").startswith("\n")
        # Before a table or at a cell's end, Word would keep a rejected paragraph. Line breaks serve there.
        if is_last and following is not None and following.tag == P:
            for line in reversed(lines[1:]):
                paragraph.addnext(self._new_paragraph(line, look, opener))
            lines = lines[:1]
        if not any(lines):
            return place
        insertion = self._insertion("\n".join(lines), look)
        if place is None:
            paragraph.append(insertion)
        elif follows:
            self._outermost(place, follows).addnext(insertion)
        else:
            self._outermost(place, follows).addprevious(insertion)
        return insertion[0]

    def _outermost(self, place: Element, follows: bool) -> Element:
        """Out of a link that ends here, and out of any revision, which is split if it goes on."""
        while True:
            parent = place.getparent()
            beyond = [
                each for each in place.itersiblings(preceding=not follows) if not each.tag.endswith("Pr")
            ]
            if parent.tag in (*_INSERTIONS, qn("w:del")):
                if beyond:
                    twin = parent.makeelement(
                        parent.tag, {**parent.attrib, _ID: str(next(self._revision_ids))}
                    )
                    twin.extend(beyond if follows else beyond[::-1])
                    (parent.addnext if follows else parent.addprevious)(twin)
            elif parent.tag not in _WRAPPERS or beyond:
                return place
            place = parent

    def _insertion(self, text: str, look: Element | None) -> Element:
        insertion, run = self._revision("w:ins"), OxmlElement("w:r")
        if look is not None:
            run.append(deepcopy(look))
            etree.strip_elements(run[0], *map(qn, _HISTORY))
        run.text = text
        insertion.append(run)
        return insertion

    def _new_paragraph(self, text: str, look: Element | None, opener: Element) -> Element:
        """Like the one that opens the passage, but unnumbered, so that no other number moves."""
        paragraph = OxmlElement("w:p")
        if opener.pPr is not None:
            paragraph.append(deepcopy(opener.pPr))
            etree.strip_elements(paragraph, *map(qn, ("w:sectPr", "w:pPrChange", "w:rPr", "w:numPr")))
            paragraph.pPr.get_or_add_numPr().get_or_add_numId().val = 0
        _mark_properties(paragraph).append(self._revision("w:ins"))
        paragraph.append(self._insertion(text, look))
        return paragraph

    def _drop_emptied(self) -> None:
        for paragraph in self._touched:
            left = "".join(text.text or "" for text in paragraph.iter(T))
            has_more = any(True for _ in paragraph.iter(qn("w:drawing"), qn("w:pict"), *NOTE_MARKS))
            if not has_more and not without_markers(f"{left.strip()} ").strip():
                for run in list(paragraph.iter(R)):
                    if any(node.tag in (T, qn("w:tab")) for node in run):
                        self._delete(run)
                self._delete_mark(paragraph)

    def _delete_mark(self, paragraph: Element) -> None:
        following = paragraph.getnext()
        ends_section = paragraph.find(f"{qn('w:pPr')}/{qn('w:sectPr')}") is not None
        if following is not None and following.tag == P and not ends_section:
            properties = _mark_properties(paragraph)
            if properties.find(qn("w:del")) is None:
                properties.insert(len(properties.findall(qn("w:ins"))), self._revision("w:del"))

    def _revision(self, tag: str) -> Element:
        who_and_when = {qn("w:author"): AUTHOR, qn("w:date"): self._date}
        self._revisions.append(OxmlElement(tag, {_ID: str(next(self._revision_ids)), **who_and_when}))
        return self._revisions[-1]

    def _comment(self, lines: list[str], first: Element, last: Element) -> None:
        element = deepcopy(self._blank)
        element.id = next(self._comment_ids)
        self._comments.element.append(element)
        Comment(element, self._comments).paragraphs[0].add_run(printable(lines[0])).bold = True
        for line in filter(None, lines[1:]):
            paragraph = element.add_p()
            paragraph.style, paragraph.add_r().text = "CommentText", printable(line)
        start, end, reference = (
            OxmlElement(f"w:comment{name}", {_ID: str(element.id)})
            for name in ("RangeStart", "RangeEnd", "Reference")
        )
        _in_paragraph(first).addprevious(start)
        _in_paragraph(last).addnext(end)
        end.addnext(OxmlElement("w:r"))
        end.getnext().append(reference)


def _span(change: TrackedChange, places: dict[int, int]) -> tuple[int, int]:
    """A change's place in the file. Numbers that Word makes itself have none."""
    if own := [places[at] for at in range(change.start, change.end) if at in places]:
        return min(own), max(own) + 1
    before = max((at for at in places if at < change.start), default=None)
    index = min(places.values()) if before is None else places[before] + 1
    return index, index


def _paragraph(node: Element) -> Element:
    return node if node.tag == P else next(node.iterancestors(P))


def _in_paragraph(run: Element) -> Element:
    """The run, or the revision or link that holds it."""
    while run.getparent().tag != P:
        run = run.getparent()
    return run


def _join_to_next(paragraph: Element) -> None:
    following, content = paragraph.getnext(), [each for each in paragraph if each is not paragraph.pPr]
    properties = following.get_or_add_pPr()
    if any(text.text for text in paragraph.iter(T)):  # the paragraph that they make keeps this one's number
        following.replace(properties, paragraph.pPr)
    following[1:1] = content
    paragraph.getparent().remove(paragraph)


def _mark_properties(paragraph: Element) -> Element:
    properties = paragraph.get_or_add_pPr()
    if properties.find(RPR) is None:
        properties.insert_element_before(OxmlElement("w:rPr"), "w:sectPr", "w:pPrChange")
    return properties.find(RPR)


def _built(account: Account) -> Document:
    word = docx.Document()
    word.sections[0].page_width, word.sections[0].page_height = Cm(21), Cm(29.7)
    properties = word.core_properties
    properties.title, properties.author, properties.comments = account.title[:255], AUTHOR, ""
    properties.created = properties.modified = datetime.combine(account.options.day, time())
    # Appending, and naming a style, search the whole body or all styles each time; these ways do not.
    last = word.add_paragraph()
    headings = {depth: word.styles[f"Heading {depth}"].style_id for depth in range(1, 5)}
    for block, stretches in account.laid_out():
        paragraph = last.insert_paragraph_before("".join(stretch.text for stretch in stretches))
        if block.kind == "heading":
            paragraph._p.style = headings[min(max(block.depth, 1), 4)]
        elif block.kind == "item":
            paragraph.paragraph_format.left_indent = Cm(0.75 * min(max(block.depth, 1), 6))
    return word
