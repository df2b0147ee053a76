"""HTML to paragraphs, each with its place in the page."""

import base64
import binascii
import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from claudette.reading import limits
from claudette.reading.document import LEFT_OUT, Extraction, Paragraph
from claudette.reading.html_styles import PageStyles
from claudette.reading.markers import BULLET, marker_at, number_in, numeral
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
_SHADOW_ROOT = re.compile(r"(<template\s[^<>]{0,200}?)\bshadowroot(?:mode)?\b", re.I)
_GROSS_NESTING = 10_000  # far past the limit, because browsers close some of these tags unasked
# Styles often set inline elements apart: <span>9.1</span><span>We may …</span>
_NEEDS_SPACE = re.compile(r"[.:;)\d][A-Z][a-z ]")
_INNER_DOCUMENT = 10  # levels of nesting that one counts as, since each is parsed again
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
    omissions: set[int] = field(default_factory=set)  # the paragraphs in or before which words were left out

    def extraction(self, kept: list[Paragraph]) -> Extraction:
        chosen = set(map(id, kept))
        is_shortened = any(
            id(p) in chosen for i in self.omissions for p in self.paragraphs[max(i - 1, 0) : i + 1]
        )
        return Extraction(kept, remarks=[LEFT_OUT] * is_shortened)


def read_fragment(markup: str) -> Extraction:
    page = flatten(parse(markup))
    return page.extraction(page.paragraphs)


def parse(markup: str) -> LexborHTMLParser:
    """The parser takes time in the square of the depth, so gross nesting is refused before it runs."""
    tags = markup.count("<")
    limits.TAGS.check(tags)
    if tags > _GROSS_NESTING:
        depths = accumulate(-1 if slash else 1 for slash in _CONTAINER_TAG.findall(markup))
        if max(depths, default=0) > _GROSS_NESTING:
            raise limits.NESTING.error()
    # The parser would move a shadow root where nothing can reach it.
    return LexborHTMLParser(_SHADOW_ROOT.sub(r"\1data-shadow", markup))


def flatten(tree: LexborHTMLParser) -> Page:
    walker = _Walker(PageStyles(tree))
    if tree.body:
        walker.visit(tree.body, "body", 0)
    return walker.page


@dataclass(slots=True)
class _List:
    style: str | None  # None for bullets
    next_number: int


class _Walker:
    def __init__(self, styles: PageStyles) -> None:
        self._styles = styles
        self._slotted: dict[str, list[LexborNode]] = {}
        self.page = Page()
        self._pieces: list[str] = []
        self._linked = 0
        self._in_link = False
        self._marker = ""
        self._rank = 0
        self._lists: list[_List] = []
        self._box: Box | None = None

    def visit(self, node: LexborNode, tag: str, nesting: int) -> None:
        limits.NESTING.check(nesting)
        if tag != "body" and self._styles.omits(tag, node.attributes):
            if any(map(str.isalnum, node.text())):
                self.page.omissions.add(len(self.page.paragraphs))
            return
        was_in_link = self._in_link
        self._in_link = was_in_link or tag == "button" or (tag == "a" and _leaves_page(node))
        is_inline_button = tag == "button" and any(piece.strip() for piece in self._pieces[-3:])
        is_block = tag in _BLOCKS and not is_inline_button
        outer_rank = self._open(node, tag) if is_block else 0
        if tag in ("pre", "textarea"):
            self._add_preformatted(node)
        elif tag == "template":  # its content is outside the tree; hidden tabs live there
            self._visit_markup(_content_of(node), nesting)
        elif tag == "iframe":
            self._visit_markup(node.attrs.get("srcdoc") or "", nesting)
        elif tag == "img":
            self._add_picture(node.attrs.get("src") or "")
        elif tag == "slot" and (slotted := self._slotted.pop(node.attrs.get("name") or "", None)):
            self._visit_all(slotted, nesting)
        else:
            self._visit_all(list(node.iter(include_text=True)), nesting)
        if is_block:
            self._close(tag, outer_rank)
        self._in_link = was_in_link

    def _visit_all(self, nodes: list[LexborNode], nesting: int) -> None:
        shadow = next((n for n in nodes if n.tag == "template" and "data-shadow" in n.attrs), None)
        if shadow:
            nodes = self._fill_slots(shadow, [node for node in nodes if node is not shadow], nesting)
        for node in nodes:
            name = node.tag or "-comment"
            if name == "-text":
                self._add_text(node.text_content or "")
            elif name == "br":
                self._pieces.append("\n")
            elif name not in _NEVER_TEXT:
                self.visit(node, name, nesting + 1)

    def _fill_slots(self, shadow: LexborNode, children: list[LexborNode], nesting: int) -> list[LexborNode]:
        """Reads a shadow root with its host's children in their slots, and returns those that had none."""
        outer, self._slotted = self._slotted, {}
        for child in children:
            slot = child.attrs.get("slot") if child.is_element_node else ""
            self._slotted.setdefault(slot or "", []).append(child)
        self._visit_markup(_content_of(shadow), nesting)
        left, self._slotted = self._slotted, outer
        return [child for slotted in left.values() for child in slotted]

    def _visit_markup(self, markup: str, nesting: int) -> None:
        if markup and (body := (tree := parse(markup)).body):
            self._styles.add(tree)
            self._visit_all(list(body.iter(include_text=True)), nesting + _INNER_DOCUMENT)

    def _add_picture(self, source: str) -> None:
        if source.startswith("data:image/") and len(source) > 2000 and not "".join(self._pieces).strip():
            with suppress(binascii.Error, ValueError):
                self.page.paragraphs.append(Paragraph.of_picture(base64.b64decode(source.partition(",")[2])))
                self.page.linked.append(0)

    def _add_text(self, text: str) -> None:
        if self._pieces and _NEEDS_SPACE.match(self._pieces[-1][-1:] + text[:2]):
            self._pieces.append(" ")
        self._pieces.append(text.replace("\n", " "))
        if self._in_link:
            self._linked += len(text.strip())

    def _add_preformatted(self, node: LexborNode) -> None:
        for struck in node.css("del, s, strike"):
            self.page.omissions.add(len(self.page.paragraphs))
            struck.remove()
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
            self._lists.append(_List(node.attrs.get("type") or "1", number_in(node.attrs.get("start"), 1)))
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
        number = number_in(node.attrs.get("value"), self._lists[-1].next_number)
        self._lists[-1].next_number = number + 1
        return numeral(number, style) + "."

    def _join_cells(self, row: Box) -> None:
        inside = takewhile(lambda box: box is not row, reversed(self.page.boxes))
        cells = sum(box.parent is row and box.end > box.start for box in inside)
        paragraphs = self.page.paragraphs[row.start :]
        if (joined := Paragraph.joined_cells(paragraphs, cells)) is paragraphs:
            return
        self.page.paragraphs[row.start :] = joined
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
        self.page.paragraphs.append(paragraph.styled(self._rank, len(self._lists)))
        self.page.linked.append(linked)
        limits.CLAUSES.check(len(self.page.paragraphs))


def _content_of(template: LexborNode) -> str:
    return "<body>" + (template.html or "").partition(">")[2]


def _leaves_page(link: LexborNode) -> bool:
    """A link within the page belongs to a table of contents, or opens a section."""
    target = link.attrs.get("href") or "#x"
    return not target.startswith("#") or target == "#"
