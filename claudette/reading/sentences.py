"""Sentence boundaries: nupunkt's, corrected for the way contracts number, cite and shout."""

import re

import nupunkt

from claudette.reading.document import Span
from claudette.reading.languages import ANY, LANGUAGES, Language
from claudette.reading.markers import without_markers

_STOP = re.compile(r"[.!?](?: »(?= [^a-z]))?[\"'”’“»)\]]{0,4}(?:\[\d{1,4}\])?(?= [^»])")
_ELIDED = re.compile(r"(?<=[ld])['’]", re.IGNORECASE)
_INLINE_NUMBER = re.compile(r"[;:] (?:\w+ )?(?:[\d.]+|[a-z]|[ivx]+)\.$")
_INLINE_NUMERAL = re.compile("[ivx]+")
_LONGEST_ABBREVIATION = 3
_CONTEXT = 40  # characters on each side of a stop; a fixed amount keeps an endless line linear


def sentence_spans(text: str, language: str) -> list[Span]:
    """Spans that cover every word of one cleaned paragraph. An inline "(a) …; (b) …" list stays whole."""
    spans, start = [], 0
    for stop in _STOP.finditer(text):
        end = stop.end()
        if end - start < _CONTEXT and not without_markers(text[start:end]):
            continue
        before = text[max(start, stop.start() - _CONTEXT) : stop.start() + 1]
        if _is_boundary(before, text[end + 1 : end + _CONTEXT], LANGUAGES[language]):
            spans.append((start, end))
            start = end + 1
    return [*spans, (start, len(text))]


def _is_boundary(before: str, after: str, language: Language) -> bool:
    if after[0].islower() and not after[1:2].isupper():  # but "eBay may …"
        return False
    word = _ELIDED.sub(" ", before[:-1]).rpartition(" ")[2].lstrip('([“"„«').lower()
    following = after.partition(" ")[0].rstrip(",")
    if before[-1] != ".":
        return word != "yahoo"
    if word in language.abbreviations or _INLINE_NUMBER.search(before):
        return False
    if word in ANY.before_number and following[:1].isdigit():
        return False
    if word in ANY.may_be_last:  # firms keep their own country's legal form
        return following in language.opens_sentence and following[:2].istitle()
    if word.isdigit() and following.rstrip(".;:)") in language.after_ordinal:
        return False
    is_word = word.isalpha() and (len(word) > 1 or word in language.statement_words)
    if is_word and following in language.opens_sentence and following[0].isupper():
        return not _INLINE_NUMERAL.fullmatch(word)
    if len(word) > _LONGEST_ABBREVIATION and (word.isalpha() or word[-1] in ')/”"’'):
        return True
    return any(end - len(before) in (0, 1) for _, end in nupunkt.sent_spans(f"{before} {after}"))
