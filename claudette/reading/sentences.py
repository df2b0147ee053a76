"""Sentence boundaries: sentencex's, corrected for the way contracts number and cite."""

import re
from collections.abc import Iterator

import sentencex

from claudette.reading.document import Span
from claudette.reading.markers import without_markers

_ABBREVIATION = re.compile(
    r"\b(?:e\.g|i\.e|art|arts|sec|no|nr|abs|para|cf|vs?|z\. ?b|bzw|np|tj|ust|es)\.$", re.I
)


def sentence_spans(text: str, language: str) -> list[Span]:
    """Spans that cover every word of one cleaned paragraph."""
    spans, start = [], 0
    for end in _boundaries(text, language):
        if text[end : end + 1] == " " and _is_boundary(text, start, end):
            spans.append((start, end))
            start = end + 1
    return [*spans, (start, len(text))]


def _boundaries(text: str, language: str) -> Iterator[int]:
    for sentence in sentencex.get_sentence_boundaries(language, text):
        yield sentence["end_index"] - sentence["text"].endswith(" ")


def _is_boundary(text: str, start: int, end: int) -> bool:
    if end - start < 20 and not without_markers(text[start:end]):
        return False
    return not text[end + 1].islower() and not _ABBREVIATION.search(text[max(start, end - 12) : end])
