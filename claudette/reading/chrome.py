"""Finds a page's navigation, footers and cookie banners. Whatever may be a clause stays."""

import re
from itertools import accumulate

from claudette.reading.document import Paragraph
from claudette.reading.html import Box, Page
from claudette.reading.languages import ANY
from claudette.reading.lines import ends_sentence
from claudette.reading.markers import without_markers
from claudette.reading.subjects import count_subjects

_NEVER_TERMS = frozenset({"nav", "navigation", "template"})
_SELDOM_TERMS = _NEVER_TERMS | {
    "header",
    "footer",
    "aside",
    "menu",
    "dialog",
    "noscript",
    "banner",
    "contentinfo",
}
_CHROME_NAME = re.compile(r"footer|header|nav|menu|breadcrumb|sidebar|newsletter|modal|popup|skip", re.I)
_CONSENT_NAME = re.compile(r"cookie|consent|onetrust|didomi|cybot|usercentrics|gdpr|cmplz|\bcky-", re.I)
_COOKIES = ANY.cookies.pattern
_CONSENT_BUTTON = re.compile(rf"(?:\w+ )?{ANY.consent_buttons}", re.I)
_SMALL_BANNER = 12  # paragraphs
_RUN_OF_LINKS = 3


def without_chrome(page: Page) -> list[Paragraph]:
    layout = _Layout(page)
    if not any(layout.prose):
        return page.paragraphs
    keep = [True] * len(page.paragraphs)
    for box in page.boxes:
        if box.end > box.start and keep[box.start] and layout.is_chrome(box):
            keep[box.start : box.end] = [False] * (box.end - box.start)
    prose = [index for index, length in enumerate(layout.prose) if length and keep[index]]
    if not prose:
        return page.paragraphs
    return [page.paragraphs[index] for index in _body(page, prose[0], prose[-1]) if keep[index]]


def _prose_length(paragraph: Paragraph, linked: int) -> int:
    text = paragraph.text
    if linked >= 0.6 * len(text):
        return 0
    is_prose = len(text) > 100 or (len(text) > 25 and (ends_sentence(text) or text[-1] in ":;"))
    return len(text) if is_prose else 0


class _Layout:
    def __init__(self, page: Page) -> None:
        self._page = page
        self.prose = [
            _prose_length(p, linked) for p, linked in zip(page.paragraphs, page.linked, strict=True)
        ]
        self._prose_before = [0, *accumulate(self.prose)]
        self._cookies_before = [0, *accumulate(bool(_COOKIES.search(p.text)) for p in page.paragraphs)]

    def is_chrome(self, box: Box) -> bool:
        """A name alone proves nothing: sites put whole contracts in a "header-wrapper" or a modal."""
        attributes = box.node.attrs
        name = f"{attributes.get('id')} {attributes.get('class')} {attributes.get('aria-label')}"
        if self._is_banner(box, name):
            return True
        kinds = {box.node.tag, attributes.get("role")}
        if kinds.isdisjoint(_SELDOM_TERMS) and not _CHROME_NAME.search(name):
            return False
        if self._share(box) > 0.5:
            return False
        if not kinds.isdisjoint(_NEVER_TERMS) or self._is_links(box, 0.6):
            return not self._has_subjects(box, 2)
        return not self._is_within_text(box) and not self._has_subjects(box, 1)

    def _is_banner(self, box: Box, name: str) -> bool:
        if self._cookies_before[box.end] == self._cookies_before[box.start]:
            return False
        if _CONSENT_NAME.search(name):
            is_aside = self._share(box) <= 0.5 and not self._is_within_text(box)
            return (is_aside or _asks_consent(box)) and not self._has_subjects(
                box, 2 if self._share(box) > 0.5 else 3
            )
        is_small = box.end - box.start <= _SMALL_BANNER and self._share(box) <= 0.5
        return is_small and _asks_consent(box) and not self._has_subjects(box, 1)

    def _is_within_text(self, box: Box) -> bool:
        """Whether the page's prose goes on both before and after it, or shares an element with it."""
        total = self._prose_before[-1]
        if min(self._prose_before[box.start], total - self._prose_before[box.end]) > 0.05 * total:
            return True
        ancestor = box.parent
        while ancestor and self._share(ancestor) < 0.3:
            ancestor = ancestor.parent
        return bool(ancestor and ancestor.parent) and not self._is_links(box, 0.3)

    def _share(self, box: Box) -> float:
        """Its part of the page's prose."""
        return (self._prose_before[box.end] - self._prose_before[box.start]) / self._prose_before[-1]

    def _is_links(self, box: Box, share: float) -> bool:
        linked = self._page.linked[box.start : box.end]
        length = sum(len(paragraph.text) for paragraph in self._page.paragraphs[box.start : box.end])
        return len(linked) >= _RUN_OF_LINKS and sum(linked) > share * length

    def _has_subjects(self, box: Box, count: int) -> bool:
        texts = (
            self._page.paragraphs[index].text for index in range(box.start, box.end) if self.prose[index]
        )
        return count_subjects(" ".join(text for text in texts if not _COOKIES.search(text)), count) == count


def _asks_consent(box: Box) -> bool:
    controls = box.node.css("button, a, [role=button], input")
    return any(_CONSENT_BUTTON.match(c.text().strip() or c.attrs.get("value") or "") for c in controls)


def _body(page: Page, first_prose: int, last_prose: int) -> range:
    """From the first prose to the last, widened over the titles, dates and addresses beside them."""
    start, end = _edge(page, first_prose, -1), _edge(page, last_prose, 1) + 1
    titles = (index for index in range(start, -1, -1) if _is_page_title(page.paragraphs[index]))
    if not any(map(_is_page_title, page.paragraphs[start : first_prose + 1])):
        start = next(titles, start)
    holder = next(box for box in reversed(page.boxes) if box.start <= first_prose and last_prose < box.end)
    if holder.node.tag in ("main", "article"):
        return range(min(start, holder.start), max(end, holder.end))
    return range(start, end)


def _is_page_title(paragraph: Paragraph) -> bool:
    return paragraph.kind == "heading" and paragraph.depth == 1


def _edge(page: Page, index: int, step: int) -> int:
    """The last paragraph in this direction that comes before a run of links."""
    edge, links = index, 0
    while 0 <= (index := index + step) < len(page.paragraphs) and links < _RUN_OF_LINKS:
        paragraph = page.paragraphs[index]
        is_link = page.linked[index] > 0.8 * len(without_markers(paragraph.text))
        if is_link and paragraph.kind != "heading" and not ends_sentence(paragraph.text):
            links += 1
        else:
            edge = index
    return edge
