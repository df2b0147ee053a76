"""Sentence boundaries: nupunkt's, corrected for the way contracts number, cite and shout."""

import re

import nupunkt

from claudette.reading.document import Span
from claudette.reading.markers import without_markers

_STOP = re.compile(r"[.!?][\"'”’“»)\]]{0,4}(?:\[\d{1,4}\])?(?= )")
_NEVER_LAST = {
    "en": re.compile(r"e\.g|i\.e|cf|vs?|incl|excl|approx|attn|mrs?|dr"),
    "de": re.compile(
        r"z\.b|d\.h|u\.a|[bdhuz]|bzw|ggf|gem|inkl|zzgl|vgl|sog|einschl|bspw|evtl|insb|insbes|ca|dr"
    ),
    "it": re.compile(r"es|cfr|sig|dott|c\.d|d\.lgs|lgs|lett"),
    "pl": re.compile(r"np|tj|tzn|tzw|m\.in|ul|ds|dz|dz\.u|lit|zw|ww|sp"),
}
_BEFORE_NUMBER = re.compile(r"art[st]?|sec[st]?|nos?|nr?|abs|par|paras?|ziff|ust|pkt|poz|cl|ch|pp?|tel")
_MAY_BE_LAST = re.compile(
    r"inc|ltd|corp|co|s\.a|s\.r\.l|s\.p\.a|b\.v|o\.o|etc|usw|ecc|itp|itd|u\.s|blvd|dept"
)
_OPENS_SENTENCE = re.compile(
    r"we|you|your|our|the|this|these|if|by|in|any|all|please|it|to|for"
    r"|wir|sie|die|der|das|diese|wenn|il|la|le|se|jeśli|w|użytkownik"
)
_AFTER_ORDINAL = re.compile(r"Januar|Februar|März|April|Mai|Ju[nl]i|August|[A-Z]\w+ber\b|Lebensjahr|Tag")
_INLINE_NUMBER = re.compile(r"[;:] (?:\w+ )?(?:[\d.]+|[a-z]|[ivx]+)\.$")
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
        if _is_boundary(before, text[end + 1 : end + _CONTEXT], language):
            spans.append((start, end))
            start = end + 1
    return [*spans, (start, len(text))]


def _is_boundary(before: str, after: str, language: str) -> bool:
    if after[0].islower() and not after[1:2].isupper():  # but "eBay may …"
        return False
    word = before[:-1].replace("l'", " ").replace("l’", " ").rpartition(" ")[2].lstrip('([“"„').lower()
    following = after.partition(" ")[0].rstrip(",")
    if before[-1] != ".":
        return word != "yahoo"
    if _NEVER_LAST[language].fullmatch(word) or _INLINE_NUMBER.search(before):
        return False
    if _BEFORE_NUMBER.fullmatch(word) and following[:1].isdigit():
        return False
    if _MAY_BE_LAST.fullmatch(word):
        return bool(_OPENS_SENTENCE.fullmatch(following.lower())) and following.istitle()
    if language == "de" and word.isdigit() and _AFTER_ORDINAL.match(following):
        return False
    if len(word) > _LONGEST_ABBREVIATION and (word.isalpha() or word[-1] in ')/”"’'):
        return True
    return any(end - len(before) in (0, 1) for _, end in nupunkt.sent_spans(f"{before} {after}"))
