"""Finds a page's navigation, footers and cookie banners. Whatever may be a clause stays."""

import re
from itertools import accumulate

from claudette.reading.document import Paragraph
from claudette.reading.genre import count_subjects
from claudette.reading.html import Box, Page
from claudette.reading.lines import ends_sentence
from claudette.reading.markers import without_markers

_CHROME_TAGS = frozenset({"nav", "header", "footer", "aside", "menu", "dialog", "noscript"})
_CHROME_ROLES = frozenset({"navigation", "banner", "contentinfo", "menu", "menubar", "search", "dialog"})
_CHROME_NAME = re.compile(r"footer|header|nav|menu|breadcrumb|sidebar|newsletter|modal|popup|skip", re.I)
_CONSENT_NAME = re.compile(r"cookie|consent|onetrust|didomi|cybot|usercentrics|gdpr|cmplz|\bcky-|\bcmp", re.I)
_CONSENT_WORDS = re.compile(r"cookie|ciasteczk", re.I)
_CONSENT_BUTTON = re.compile(
    r"accept|agree|allow|reject|got it|\bok|akzept|zustimm|accett|akcept|zgadzam", re.I
)


def without_chrome(page: Page) -> list[Paragraph]:
    paragraphs = page.paragraphs
    prose = [_prose_length(p, linked) for p, linked in zip(paragraphs, page.linked, strict=True)]
    if not any(prose):
        return paragraphs
    keep = [True] * len(paragraphs)
    suspects = _Suspects(page, prose)
    for box in page.boxes:
        if box.end > box.start and keep[box.start] and suspects.is_chrome(box):
            keep[box.start : box.end] = [False] * (box.end - box.start)
    first, last = _body_range(page, [index for index, length in enumerate(prose) if length and keep[index]])
    return [paragraphs[index] for index in range(first, last) if keep[index]]


def _prose_length(paragraph: Paragraph, linked: int) -> int:
    text = paragraph.text
    is_prose = len(text) > 100 or (len(text) > 25 and (ends_sentence(text) or text[-1] in ":;"))
    return len(text) if is_prose and linked < 0.6 * len(text) else 0


class _Suspects:
    def __init__(self, page: Page, prose: list[int]) -> None:
        self._page = page
        self._prose = prose
        self._prose_before = [0, *accumulate(prose)]

    def is_chrome(self, box: Box) -> bool:
        """A name alone proves nothing: sites put whole contracts in a "header-wrapper" or a modal."""
        attributes = box.node.attrs
        name = f"{attributes.get('id')} {attributes.get('class')} {attributes.get('aria-label')}"
        prose = self._prose_before[box.end] - self._prose_before[box.start]
        if _CONSENT_NAME.search(name) and self._is_banner(box, prose):
            return True
        tag, role = box.node.tag, attributes.get("role")
        if not (tag in _CHROME_TAGS or role in _CHROME_ROLES or _CHROME_NAME.search(name)):
            return False
        if prose > 0.5 * self._prose_before[-1] or self._has_clause(box):
            return False
        if tag == "nav" or role == "navigation":
            return True
        return not self._is_within_text(box) or self._is_links(box)

    def _is_banner(self, box: Box, prose: int) -> bool:
        text = self._text(box)
        if not _CONSENT_WORDS.search(text) or count_subjects(text, 6) == 6:
            return False
        controls = box.node.css("button, a, [role=button], input")
        asks = any(_CONSENT_BUTTON.search(f"{c.text()[:40]} {c.attrs.get('value') or ''}") for c in controls)
        return asks or not (self._is_within_text(box) or prose > 0.5 * self._prose_before[-1])

    def _is_within_text(self, box: Box) -> bool:
        """Whether the page's prose goes on both before and after it, or it is inside the main element."""
        total = self._prose_before[-1]
        if min(self._prose_before[box.start], total - self._prose_before[box.end]) > 0.05 * total:
            return True
        ancestor = box.parent
        while (
            ancestor and self._prose_before[ancestor.end] - self._prose_before[ancestor.start] < 0.3 * total
        ):
            ancestor = ancestor.parent
        return bool(ancestor and ancestor.parent) and not self._is_links(box, share=0.3)

    def _is_links(self, box: Box, share: float = 0.7) -> bool:
        linked = self._page.linked[box.start : box.end]
        return len(linked) > 2 and sum(linked) > share * len(self._text(box))

    def _has_clause(self, box: Box) -> bool:
        texts = (self._page.paragraphs[i].text for i in range(box.start, box.end) if self._prose[i])
        return count_subjects(" ".join(text for text in texts if not _CONSENT_WORDS.search(text)), 2) == 2

    def _text(self, box: Box) -> str:
        return " ".join(paragraph.text for paragraph in self._page.paragraphs[box.start : box.end])


def _body_range(page: Page, prose: list[int]) -> tuple[int, int]:
    """From the first prose to the last, widened over the titles, dates and addresses beside them."""
    if not prose:
        return 0, len(page.paragraphs)
    first, last = _edge(page, prose[0], -1), _edge(page, prose[-1], 1) + 1
    holders = (box for box in reversed(page.boxes) if box.start <= prose[0] and prose[-1] < box.end)
    if (holder := next(holders)).node.tag in ("main", "article"):
        return min(first, holder.start), max(last, holder.end)
    return first, last


def _edge(page: Page, index: int, step: int) -> int:
    """The last paragraph in this direction that comes before a run of links."""
    edge, links = index, 0
    while 0 <= (index := index + step) < len(page.paragraphs) and links < 3:
        paragraph = page.paragraphs[index]
        if paragraph.kind != "heading" and page.linked[index] > 0.8 * len(without_markers(paragraph.text)):
            links += 1
        else:
            edge = index
    return edge
