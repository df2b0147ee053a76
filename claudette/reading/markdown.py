"""Markdown. Lists keep the numbers they were written with, since clauses refer to them."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

import pyromark

from claudette.reading import limits
from claudette.reading.characters import clean
from claudette.reading.document import LEFT_OUT, Extraction, Paragraph
from claudette.reading.markers import BULLET, marker_at
from claudette.reading.plain import PlainText

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
)
_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.{0,200}\n(?: .*\n){0,30}){1,30}---\n")
_KRAMDOWN_ATTRIBUTES = re.compile(r"\{: ?[#.\w][^{}\n]{0,100}\}")
# What the parser leaves as text: links that span paragraphs, and emphasis that touches a space.
_LEFTOVER_MARKUP = re.compile(r"\]\((?:https?:|mailto:|[/#])[^\s()]{0,2000}(?: \"[^\"\n]{0,200}\")?\)|\*{2,}")
_STRIKING_TAG = re.compile(r"<(/?)(?:del|s|strike)[\s>]", re.I)
_NUMBER = re.compile(rb"\s*(\d+)([.)])")
# Other words in angle brackets, such as <Company Name>, are text.
_TAG = re.compile(
    r"</?(?:(br|p|div|li|ul|ol|table|tr|td|th|h\d|details|summary|section|center|blockquote|html|body|hr)"
    r"|a|b|i|u|s|em|strike|strong|span|sup|sub|img|font|small|big|code|mark|ins|del|abbr|script|style)"
    r"(?:\s*/?>|\s[^=>]*=)|<!--",
    re.I,
)


def read_markdown(text: str) -> Extraction:
    text = _KRAMDOWN_ATTRIBUTES.sub("", _FRONT_MATTER.sub("", text))
    reader = _Reader(PlainText(text))
    reader.read(text)
    return reader.found


class _Reader:
    def __init__(self, plain: PlainText) -> None:
        self.found = Extraction([])
        self.paragraphs = self.found.paragraphs
        self._plain = plain
        self._pieces: list[str] = []
        self._marker = ""
        self._numbers: list[tuple[int, int]] = []  # each open list's last item, as written and as shown
        self._nesting = 0

    def read(self, text: str) -> None:
        source, last_end = text.encode(), 0
        events: Any = pyromark.events_with_range(text, options=_OPTIONS)
        for name, value, span in self._standing(events, source):
            if name in ("Text", "Code", "Html"):
                self._pieces.append(value)
            elif name in ("Start", "End"):
                tag, detail = _unpack(value)
                if tag in _INLINE:
                    continue
                if name == "Start":
                    self._start(tag, detail, source[span["start"] : span["start"] + 20])
                else:
                    if tag == "TableRow":  # the parser drops cells that the header has no column for
                        self._pieces.append(source[last_end : span["end"]].decode().replace("|", "\t"))
                    last_end = span["end"]
                    self._end(tag, detail)
            elif name == "InlineHtml":
                known = _TAG.match(value)
                self._pieces.append(value if not known else "\n" if known[1] else "")
            elif name == "FootnoteReference":
                self._pieces.append(f"[{value}]")
            else:
                self._pieces.append("\n")

    def _standing(self, events: Any, source: bytes) -> Iterator[tuple[str, Any, Any]]:
        """Without the words that are struck out. A tag that is never closed strikes nothing."""
        struck: list[tuple[str, Any, Any]] = []
        for event, span in events:
            name, value = _unpack(event)
            is_tilde = (
                name in ("Start", "End")
                and value == "Strikethrough"
                and source.startswith(b"~~", span["start"])
            )
            tag = _STRIKING_TAG.match(value) if name == "InlineHtml" else None
            if struck and ((is_tilde and name == "End") or (tag and tag[1])):
                self.found.remarks.append(LEFT_OUT)
                struck.clear()
            elif name in ("Start", "End") and _unpack(value)[0] not in _INLINE:
                yield from (*struck, (name, value, span))
                struck.clear()
            elif struck or (is_tilde and name == "Start") or (tag and not tag[1]):
                struck.append((name, value, span))
            else:
                yield name, value, span

    def _start(self, tag: str, detail: Any, opening: bytes) -> None:
        self._nesting += 1
        limits.NESTING.check(self._nesting)
        if tag == "TableCell":
            self._pieces.append("\t")
            return
        self._flush()
        if tag == "List":
            self._numbers.append((-1, 0))
        elif tag == "Item":
            self._marker = self._item_marker(opening)
        elif tag == "FootnoteDefinition":
            self._marker = f"[{detail}] "

    def _end(self, tag: str, detail: Any) -> None:
        if tag == "Heading":
            self._flush(int(detail[1]))
        elif tag in ("TableHead", "TableRow"):
            self.paragraphs.append(Paragraph.row([clean(cell) for cell in self._take().split("\t")]))
        elif tag == "CodeBlock":  # in a contract, only text that was indented
            indented, self._pieces = "".join(self._pieces), []
            self.read(textwrap.dedent(indented).lstrip())
        elif tag == "HtmlBlock":
            self._embedded_html()
        elif tag != "TableCell":
            self._flush()
        if tag == "List":
            self._numbers.pop()
        self._nesting -= 1

    def _item_marker(self, opening: bytes) -> str:
        number = _NUMBER.match(opening)
        if not number:
            return f"{BULLET} "
        written, (last_written, last_shown) = int(number[1]), self._numbers[-1]
        shown = last_shown + 1 if written == last_written else written
        self._numbers[-1] = (written, shown)
        return f"{shown}{number[2].decode()} "

    def _embedded_html(self) -> None:
        from claudette.reading.html import read_fragment

        markup = self._take()
        never_closed = any(markup.count(a) > markup.count(b) for a, b in (("<!--", "-->"), ("<s", "</s")))
        if _TAG.match(markup.lstrip()) and not never_closed:
            self.paragraphs += self.found.absorb(read_fragment(markup))
        else:
            self.paragraphs += self._plain.paragraphs(markup)

    def _take(self) -> str:
        text = _LEFTOVER_MARKUP.sub("", "".join(self._pieces))
        self._pieces.clear()
        return text

    def _flush(self, rank: int = 0) -> None:
        if not self._pieces or not (text := self._take()).strip():
            return
        if self._marker.startswith(BULLET) and marker_at(text):
            self._marker = ""
        for paragraph in self._plain.paragraphs(self._marker + text):
            self.paragraphs.append(paragraph.styled(rank, len(self._numbers)))
        self._marker = ""


def _unpack(event: Any) -> tuple[str, Any]:
    """The parser gives a bare name, or a mapping of one name to its details."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
