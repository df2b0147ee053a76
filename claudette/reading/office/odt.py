"""OpenDocument text, with tracked changes as accepted."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from claudette.reading.document import LEFT_OUT, EncryptedError, Extraction, Paragraph
from claudette.reading.limits import LONGEST_INHERITANCE
from claudette.reading.markers import BULLET, number_in, numeral
from claudette.reading.office.package import UNREAD_PART, Package
from claudette.reading.plain import read_lines
from claudette.reading.subjects import small_print

MEDIA_TYPE = b"application/vnd.oasis.opendocument.text"

_SKIPPED = frozenset({"tracked-changes", "annotation", "number", "title", "desc", "binary-data", "script"})
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}


@dataclass(slots=True)
class _Counter:
    style: Element | None
    counts: dict[int, int] = field(default_factory=dict)  # by level, from 1

    def next_marker(self, level: int, start: str | None = None) -> str:
        own = self._level(level)
        self.counts[level] = number_in(start, self.counts.get(level, self._first(level) - 1) + 1)
        self.counts = {other: count for other, count in self.counts.items() if other <= level}
        if own.tag.endswith(("bullet", "image")):
            return BULLET
        if not own.get("num-format"):
            return ""
        levels = range(max(level - number_in(own.get("display-levels"), 1), 0) + 1, level + 1)
        numbers = (
            numeral(self.counts.get(n, self._first(n)), self._level(n).get("num-format", "1")) for n in levels
        )
        return own.get("num-prefix", "")[:30] + ".".join(numbers) + own.get("num-suffix", "")[:30]

    def _level(self, level: int) -> Element:
        found = None if self.style is None else self.style.find(f"*[@level='{level}']")
        return Element("bullet") if found is None else found

    def _first(self, level: int) -> int:
        return number_in(self._level(level).get("start-value"), 1)


class OpenDocument:
    def __init__(self, package: Package) -> None:
        if b"encryption-data" in package.data("META-INF/manifest.xml"):
            raise EncryptedError
        self._package = package
        self._content, self._shared = package.xml("content.xml"), package.xml("styles.xml")
        parts = (self._shared, self._content)
        self._styles = {style.get("name"): style for part in parts for style in part.iter("style")}
        self._list_styles = {style.get("name"): style for part in parts for style in part.iter("list-style")}
        self._outline = _Counter(self._shared.find("styles/outline-style"))
        self._lists: dict[str | None, _Counter] = {}  # by id, and the last in each style by its name
        self._notes: list[Paragraph] = []
        self._marker, self._depth = "", 0
        self._found = Extraction([])

    def read(self) -> Extraction:
        body = [p for text in self._content.iterfind("body/text") for p in self._blocks(text)]
        margins = [p for page in self._shared.iter("master-page") for p in self._blocks(page)]
        if self._content.find("body/text/tracked-changes/*/deletion") is not None:
            self._found.remarks.append(LEFT_OUT)
        self._found.paragraphs = body + self._notes + small_print(margins)
        return self._found

    def _blocks(self, parent: Element, outer: _Counter | None = None) -> Iterator[Paragraph]:
        for element in parent:
            if element.tag in ("p", "h"):
                yield from self._paragraphs(element)
            elif element.tag == "list":
                yield from self._items(element, outer)
            elif element.tag == "table-row":
                yield from Paragraph.joined_cells(list(self._blocks(element)), len(element))
            elif element.tag == "image":
                yield from self._package.picture(element.get("href", ""))
            elif element.tag == "section" and element.get("display") == "none":
                self._found.remarks.append(LEFT_OUT)
            elif element.tag in ("object", "object-ole"):
                self._found.notices.append(UNREAD_PART)
            elif element.tag not in _SKIPPED and not element.tag.endswith("-source"):
                yield from self._blocks(element)

    def _items(self, element: Element, outer: _Counter | None) -> Iterator[Paragraph]:
        name = element.get("style-name")
        earlier = element.get("continue-list") or (
            name if element.get("continue-numbering") == "true" else ""
        )
        counter = outer or self._lists.get(earlier) or _Counter(self._list_styles.get(name))
        self._lists[name] = self._lists[element.get("id")] = counter
        self._depth += 1
        for item in element:
            if item.tag == "list-item" and len(item) and item[0].tag != "list":
                self._marker = counter.next_marker(self._depth, item.get("start-value"))
            yield from self._blocks(item, counter)
        self._depth -= 1

    def _paragraphs(self, element: Element) -> Iterator[Paragraph]:
        rank = number_in(element.get("outline-level"), 1) if element.tag == "h" else 0
        if rank and not self._depth and self._outline.style is not None and not element.get("is-list-header"):
            self._marker = self._outline.next_marker(min(rank, 10))
        marker, self._marker = self._marker, ""
        frames: list[Element] = []
        text = "".join(self._words(element, frames, is_omitted=False))
        for paragraph in read_lines(f"{marker} {text.lstrip()}") if text.strip() else ():
            yield paragraph.styled(min(rank, 6), self._depth)
        for frame in frames:
            yield from self._blocks(frame)

    def _words(self, parent: Element, frames: list[Element], *, is_omitted: bool) -> Iterator[str]:
        is_omitted = self._is_omitted(parent.get("style-name"), is_omitted) or parent.tag == "hidden-text"
        yield self._shown(parent.text, is_omitted)
        for element in parent:
            if element.tag in _CHARACTERS:
                yield _CHARACTERS[element.tag]
            elif element.tag == "note":
                yield "" if is_omitted else self._note(element)
            elif element.tag in ("frame", "custom-shape", "rect", "g"):
                frames.append(element)
            elif element.tag not in _SKIPPED:
                yield from self._words(element, frames, is_omitted=is_omitted)
            yield self._shown(element.tail, is_omitted)

    def _shown(self, text: str | None, is_omitted: bool) -> str:
        if is_omitted and text and text.strip():
            self._found.remarks.append(LEFT_OUT)
            return ""
        return (text or "").replace("\n", " ")

    def _note(self, note: Element) -> str:
        mark = f"[{note.findtext('note-citation')}]"
        if paragraphs := list(self._blocks(note)):
            paragraphs[0].text = f"{mark} {paragraphs[0].text}"
        self._notes += paragraphs
        return mark

    def _is_omitted(self, name: str | None, inherited: bool) -> bool:
        for _ in range(LONGEST_INHERITANCE):
            if name is None or (style := self._styles.get(name)) is None:
                break
            for text in style.iterfind("text-properties"):
                line, display = text.get("text-line-through-style"), text.get("display")
                if line or display:
                    return display == "none" or line not in (None, "none")
            name = style.get("parent-style-name")
        return inherited
