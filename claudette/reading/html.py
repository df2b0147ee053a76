"""HTML to paragraphs, each with its place in the page."""

import re
from dataclasses import dataclass, field
from itertools import accumulate, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from claudette.reading import limits
from claudette.reading.document import LimitError, Paragraph
from claudette.reading.markers import BULLET, marker_at, numeral
from claudette.reading.plain import read_lines, read_plain

_NEVER_TEXT = frozenset(
    {"head", "script", "style", "svg", "select", "datalist", "canvas", "audio", "video", "title", "-comment"}
)
_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr iframe legend li main menu nav noscript
    ol p pre section summary table tbody td template textarea tfoot th thead tr ul""".split()  # noqa: SIM905
)
_CONTAINER_TAG = re.compile(
    r"<\\?(/?)(?:div|span|section|article|blockquote|[uod]l|table|center|font|b|i|em|strong)[\s>]", re.I
)
_GROSS_NESTING = 10_000  # far past the limit, because browsers close some of these tags unasked
# Styles often set inline elements apart: <span>9.1</span><span>We may …</span>
_NEEDS_SPACE = re.compile(r"[.:;)\d][A-Z][a-z ]")
_RANKS = {f"h{rank}": rank for rank in range(1, 7)} | {"summary": 4}


@dataclass(slots=True, eq=False)
class Box:
    """An element, and the range of the page's paragraphs inside it."""

    node: LexborNode
    parent: "Box | None"
    start: int
    end: int = 0


@dataclass(slots=True)
class Page:
    paragraphs: list[Paragraph] = field(default_factory=list)
    linked: list[int] = field(default_factory=list)  # characters of each paragraph that are links or buttons
    boxes: list[Box] = field(default_factory=list)  # parents first


def read_fragment(markup: str) -> list[Paragraph]:
    return flatten(parse(markup)).paragraphs


def parse(markup: str) -> LexborHTMLParser:
    """The parser takes time in the square of the depth, so gross nesting is refused before it runs."""
    tags = markup.count("<")
    if tags > limits.MAX_TAGS:
        raise LimitError(limits.MAX_TAGS, "HTML tags")
    if tags > _GROSS_NESTING:
        depths = accumulate(-1 if slash else 1 for slash in _CONTAINER_TAG.findall(markup))
        if max(depths, default=0) > _GROSS_NESTING:
            raise LimitError(limits.MAX_NESTING, "levels of nesting")
    return LexborHTMLParser(markup)


def flatten(tree: LexborHTMLParser) -> Page:
    walker = _Walker()
    if tree.body:
        walker.visit(tree.body, "body", 0)
    return walker.page


@dataclass(slots=True)
class _List:
    style: str | None  # None for bullets
    next_number: int


class _Walker:
    def __init__(self) -> None:
        self.page = Page()
        self._pieces: list[str] = []
        self._linked = 0
        self._in_link = False
        self._marker = ""
        self._rank = 0
        self._lists: list[_List] = []
        self._box: Box | None = None

    def visit(self, node: LexborNode, tag: str, nesting: int) -> None:
        if nesting > limits.MAX_NESTING:
            raise LimitError(limits.MAX_NESTING, "levels of nesting")
        was_in_link = self._in_link
        self._in_link = was_in_link or tag == "button" or (tag == "a" and _leaves_page(node))
        is_inline_button = tag == "button" and any(piece.strip() for piece in self._pieces[-3:])
        is_block = tag in _BLOCKS and not is_inline_button
        outer_rank = self._open(node, tag) if is_block else 0
        if tag in ("pre", "textarea"):
            self._add_preformatted(node)
        elif tag == "template":  # its content is outside the tree; hidden tabs and shadow DOM live there
            if content := LexborHTMLParser((node.html or "").partition(">")[2]).body:
                self.visit(content, "div", nesting + 1)
        else:
            for child in node.iter(include_text=True):
                name = child.tag or "-comment"
                if name == "-text":
                    self._add_text(child.text_content or "")
                elif name == "br":
                    self._pieces.append("\n")
                elif name not in _NEVER_TEXT:
                    self.visit(child, name, nesting + 1)
        if is_block:
            self._close(tag, outer_rank)
        self._in_link = was_in_link

    def _add_text(self, text: str) -> None:
        if self._pieces and _NEEDS_SPACE.match(self._pieces[-1][-1:] + text[:2]):
            self._pieces.append(" ")
        self._pieces.append(text.replace("\n", " "))
        if self._in_link:
            self._linked += len(text.strip())

    def _add_preformatted(self, node: LexborNode) -> None:
        for line_break in node.css("br"):
            line_break.replace_with("\n")
        for paragraph in read_plain(node.text()):
            self._emit(paragraph, 0)

    def _open(self, node: LexborNode, tag: str) -> int:
        self._flush()
        self._box = Box(node, self._box, len(self.page.paragraphs))
        self.page.boxes.append(self._box)
        outer_rank, self._rank = self._rank, _RANKS.get(tag, self._rank)
        if tag == "ul":
            self._lists.append(_List(None, 1))
        elif tag == "ol":
            self._lists.append(_List(node.attrs.get("type") or "1", _number(node, "start", 1)))
        elif tag == "li":
            self._marker = self._item_marker(node)
        return outer_rank

    def _close(self, tag: str, outer_rank: int) -> None:
        self._flush()
        assert self._box
        if tag in ("ul", "ol"):
            self._lists.pop()
        elif tag == "li":
            self._marker = ""
        elif tag == "tr":
            self._join_cells(self._box)
        self._box.end = len(self.page.paragraphs)
        self._box, self._rank = self._box.parent, outer_rank

    def _item_marker(self, node: LexborNode) -> str:
        if not self._lists or (style := self._lists[-1].style) is None:
            return BULLET
        number = _number(node, "value", self._lists[-1].next_number)
        self._lists[-1].next_number = number + 1
        return numeral(number, style) + "."

    def _join_cells(self, row: Box) -> None:
        inside = takewhile(lambda box: box is not row, reversed(self.page.boxes))
        cells = sum(box.parent is row and box.end > box.start for box in inside)
        joined = Paragraph.joined_cells(self.page.paragraphs[row.start :], cells)
        if joined is None:
            return
        self.page.paragraphs[row.start :] = [joined]
        self.page.linked[row.start :] = [sum(self.page.linked[row.start :])]
        while self.page.boxes[-1] is not row:
            self.page.boxes.pop()

    def _flush(self) -> None:
        if not self._pieces:
            return
        text = "".join(self._pieces)
        self._pieces.clear()
        paragraphs = read_lines(text)
        length = sum(len(paragraph.text) for paragraph in paragraphs)
        for paragraph in paragraphs:
            self._emit(paragraph, self._linked * len(paragraph.text) // length)
        self._linked = 0

    def _emit(self, paragraph: Paragraph, linked: int) -> None:
        if self._marker and not marker_at(paragraph.text):
            paragraph.text = f"{self._marker} {paragraph.text}"
        self._marker = ""
        paragraph.kind = "heading" if self._rank else "paragraph"
        paragraph.depth = self._rank or len(self._lists)
        self.page.paragraphs.append(paragraph)
        self.page.linked.append(linked)
        if len(self.page.paragraphs) > limits.MAX_CLAUSES:
            raise LimitError(limits.MAX_CLAUSES, "clauses")


def _leaves_page(link: LexborNode) -> bool:
    """A link within the page belongs to a table of contents, or opens a section."""
    target = link.attrs.get("href") or "#x"
    return not target.startswith("#") or target == "#"


def _number(node: LexborNode, attribute: str, default: int) -> int:
    value = node.attrs.get(attribute) or ""
    return int(value) if value.isdecimal() and len(value) < 7 else default
