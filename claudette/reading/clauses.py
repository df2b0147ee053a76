"""Paragraphs to blocks and clauses. Structure is read from the words, so that all formats agree."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from claudette.reading import limits
from claudette.reading.document import PARAGRAPH_BREAK, Block, Paragraph, Segment, Span
from claudette.reading.identification import Languages
from claudette.reading.languages import LANGUAGES, Words
from claudette.reading.lines import ends_sentence
from claudette.reading.markers import marker_at, style_of, without_markers
from claudette.reading.sentences import sentence_spans

_LONGEST_HEADING = 160
_DEEPEST_LIST = 9
_UNMARKED = ""
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(slots=True)
class _OpenList:
    style: str
    indent: int
    lead_in: Span | None


def split_clauses(paragraphs: list[Paragraph], languages: Languages) -> tuple[list[Block], list[Segment]]:
    splitter = _Splitter()
    for index, (paragraph, language) in enumerate(zip(paragraphs, languages.of_passages, strict=True)):
        following = paragraphs[index + 1].text if index + 1 < len(paragraphs) else ""
        added = splitter.add(paragraph, language, following)
        if index in languages.mixed:
            offset = added[0].start
            sentences = [paragraph.text[s.start - offset : s.end - offset] for s in added]
            for segment, own in zip(added, languages.within(sentences, language), strict=True):
                segment.language = own
        limits.CLAUSES.check(len(splitter.segments))
    return splitter.blocks, splitter.segments


class _Splitter:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.segments: list[Segment] = []
        self._section: str | None = None
        self._lists: list[_OpenList] = []
        self._last_letter = ""
        self._last_text = ""

    def add(self, paragraph: Paragraph, language: str, following: str) -> list[Segment]:
        text = paragraph.text
        start = self.blocks[-1].end + len(PARAGRAPH_BREAK) if self.blocks else 0
        block = Block("row" if paragraph.kind == "row" else "paragraph", start, start + len(text))
        marker = marker_at(text)
        styled = paragraph.kind == "heading" and len(text) <= _LONGEST_HEADING
        in_list = self._join_list(paragraph, marker)
        lead_in = in_list.lead_in if in_list else None
        may_be_title = styled or not (
            lead_in or not following or block.kind == "row" or (marker and marker["bullet"])
        )
        styled = styled or (may_be_title and _heads(text, marker, following))
        is_heading = may_be_title and _is_title(text, language, styled=styled)
        spans = [(0, len(text))] if is_heading else sentence_spans(text, language)
        has_run_in_title = len(spans) > 1 and _is_title(text[: spans[0][1]], language)

        if is_heading or (styled and not ends_sentence(text) and not text.endswith(":")):
            block.kind, block.depth = (
                "heading",
                paragraph.depth if paragraph.kind == "heading" else _rank(marker),
            )
            self._section, lead_in = text, None
            self._lists.clear()
        elif in_list:
            block.kind, block.depth = "item", len(self._lists)
        if has_run_in_title and marker and (marker["section"] or text[0].isdigit()) and not lead_in:
            self._section = text[: spans[0][1]].rstrip(".")

        for begin, end in spans:
            is_first = begin == 0
            heading = is_first and (is_heading or has_run_in_title)
            lead = lead_in if is_first and not heading else None
            page = _page_at(paragraph, begin)
            self.segments.append(
                Segment(start + begin, start + end, self._section, page, language, lead, heading)
            )
        self.blocks.append(block)
        self._last_text = text
        return self.segments[-len(spans) :]

    def _join_list(self, paragraph: Paragraph, marker: re.Match[str] | None) -> _OpenList | None:
        """The list that this paragraph opens or carries on, if any."""
        body = paragraph.text[marker.end() :] if marker else paragraph.text
        if marker:
            style = style_of(marker, self._last_letter)
            if "a" in style.lower():
                self._last_letter = marker["label"] or ""
        elif paragraph.kind == "paragraph" and self._is_unmarked_item(body):
            style = _UNMARKED
        else:
            return None
        numbered = bool(marker and not marker["bullet"])
        restarts = bool(marker and (marker["label"] or "").lower() == style.strip("([.)]").lower())
        # After a paragraph, only a numbered item that starts small still continues an earlier lead-in.
        if self.blocks and self.blocks[-1].kind != "item" and not (numbered and body[:1].islower()):
            self._lists.clear()
        position = self._open_list_for(style, paragraph.depth, may_nest=restarts or not numbered)
        if position is not None and not restarts:
            del self._lists[position + 1 :]
        else:
            del self._lists[_DEEPEST_LIST - 1 if position is None else position :]
            lead_in = self._lead_in(may_continue=body[:1].islower() or not numbered)
            self._lists.append(_OpenList(style, paragraph.depth, lead_in))
        return self._lists[-1]

    def _open_list_for(self, style: str, indent: int, *, may_nest: bool) -> int | None:
        """The innermost open list in this style that is indented no further, or else the outermost."""
        alike = [position for position, other in enumerate(self._lists) if other.style == style]
        if not alike or (may_nest and indent > self._lists[alike[-1]].indent):
            return None
        return next(
            (position for position in reversed(alike) if self._lists[position].indent <= indent), alike[0]
        )

    def _is_unmarked_item(self, text: str) -> bool:
        """Copying from a browser drops bullets, and leaves lines that start small or end in a semicolon."""
        carries_on = (
            bool(self._lists) and self._lists[-1].style == _UNMARKED and self.blocks[-1].kind == "item"
        )
        if not carries_on and not self._last_text.endswith(":"):
            return False
        return text[0].islower() or ";" in text[-6:] or (carries_on and ";" in self._last_text[-6:])

    def _lead_in(self, may_continue: bool) -> Span | None:
        """The last clause, if it ends in a colon, or breaks off where the item `may_continue` it."""
        if not self.segments:
            return None
        last = self.segments[-1]
        unfinished = (
            not last.heading and not ends_sentence(self._last_text) and ";" not in self._last_text[-6:]
        )
        if self._last_text.endswith(":") or (unfinished and may_continue):
            return (last.start, last.end)
        return None


def _is_title(text: str, language: str, *, styled: bool = False) -> bool:
    """Whether `text` only names a subject, and so is not judged. `styled`: it is set as a heading."""
    if len(text) > _LONGEST_HEADING:
        return False
    known = LANGUAGES[language]
    name = without_markers(text)
    words = _WORD.findall(name)
    if not words:
        return styled
    if len(words) > (14 if styled else 10) or name[-1] in ",;" or (name[0].islower() and not styled):
        return False
    closed = ends_sentence(name) or name[-1] == ":"
    if words[0] in known.question_words and (name[-1] == "?" or not closed):
        return "," not in name and ". " not in name
    if any(word in known.statement_words for word in words) or (". " in name and len(words) > 6):
        return False
    if not closed:
        return styled or len(words) <= 7 or _is_capitalised(words, known.small_words)
    return len(words) <= 2 or (
        len(words) <= (4 if name.isupper() else 8) and _is_capitalised(words, known.small_words)
    )


def _is_capitalised(words: list[str], small: Words) -> bool:
    return all(word[0].isupper() or word in small for word in words)


def _heads(text: str, marker: re.Match[str] | None, following: str) -> bool:
    """A numbered line without a stop stands over what follows, unless that is its sibling or its own end."""
    if not marker or len(text) > _LONGEST_HEADING or not text[-1].isalnum() or ". " in text[marker.end() :]:
        return False
    if not without_markers(text)[:1].isupper() or "a" in style_of(marker) or following[0].islower():
        return False
    after = marker_at(following)
    if after and not after["bullet"]:
        return _rank(after) > _rank(marker) or (bool(marker["section"]) and not after["section"])
    return True


def _rank(marker: re.Match[str] | None) -> int:
    return min(2 + style_of(marker).count(".1"), 6) if marker else 2


def _page_at(paragraph: Paragraph, offset: int) -> int | None:
    if not paragraph.pages:
        return None
    return paragraph.pages[bisect_right(paragraph.pages, offset, key=lambda turn: turn[0]) - 1][1]
