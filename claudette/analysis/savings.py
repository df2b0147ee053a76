"""Recognises an English exception or savings clause by its words: what it is about, and how far it reaches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

Scope = Literal["document", "section", "above", "previous"]

# Every saving has one of these. Searching the whole text for them is far quicker than reading each clause.
_CUES = (
    *(
        "nothing ",
        "not apply",
        "not be applicable",
        "not affect",
        "unaffected",
        "not exclude",
        "not limit ",
        "not allow",
    ),
    *(
        "not permit",
        "however",
        "notwithstanding",
        "opt out",
        "opt-out",
        "mandatory",
        "small claims",
        "deprive",
        "a consumer",
    ),
)
_TOPICS = {
    "limitation_of_liability": r"liabilit|liable|damages|negligen|personal injury|(?:above|foregoing|these|such) (?:limitation|exclusion)",
    "arbitration": r"arbitrat|small claims",
    "jurisdiction": r"\bcourts?\b|\bvenue\b|\bforum\b|exclusive jurisdiction",
    "choice_of_law": r"governing law|choice of law|governed by|laws? of (?:the|your) (?:\w+ )?(?:country|state|place)|mandatory (?:\w+ ){0,3}(?:laws?|provisions|rules)",
    "unilateral_termination": r"terminat|suspen",
    "unilateral_change": r"\b(?:changes?|modifications?|amendments?|revisions?)\b",
    "content_removal": r"\bremov|\bdelet",
}
_CONTRACT = r"(?:these|this|the|our) (?:\w+ ){0,3}?(?:terms|agreement|contract|conditions|tos|tou|eula)\b"
_SECTION = r"(?:sections?|clauses?|articles?|paragraphs?|§) ?(\d{1,2}(?:\.\d{1,2})*)"
_RESTRICTS = r"(?:exclud|limit|affect|restrict|depriv|prevent|preclud|overrid|waiv|prejudic)"
_SAVES = re.compile(
    rf"\bnothing (?:\w+ )?(?:in|herein)\b.{{0,120}}?\b{_RESTRICTS}"
    r"|\b(?:do|does|shall|will|may|might) not (?:\w+ )?(?:apply|be applicable)\b"
    r"|\b(?:do|does|shall|will) not (?:\w+ ){0,3}(?:exclude|limit|affect|deprive)\b.{0,60}?(?:liability|your|rights?|consumer)"
    r"|\bremains? unaffected|\b(?:jurisdictions|states|countries) (?:do|may) not (?:allow|permit)"
    r"|\b(?:may|can|right to) (?:\w+ ){0,2}opt[ -]out of .{0,40}arbitrat"
    r"|\b(?:may|can)\b.{0,100}small claims"
    r"|\bif you are (?:\w+ ){0,2}a consumer\b.{0,200}(?:mandatory|\bcourts?\b|you (?:reside|live))"
    r"|\bbenefit from (?:\w+ ){0,2}mandatory"
)
_CONTRAST = re.compile(r"\W*(?:however\b|notwithstanding (?:the (?:foregoing|above)|this)\b)")
_IN_FAVOUR = re.compile(
    r"\byou (?:may|can|will be able|have the right|are entitled)\b(?! not)|\bwe (?:will|shall) (?:\w+ ){0,4}(?:notif|notice|refund|inform)|\beither party\b"
)
_NOT_A_SAVING = re.compile(
    r"conflicts? of laws?|convention|\buniform\b|indemnif|\b(?:our|its) (?:rights?|ability)\b|\byour liabilit"
)
_DEFERS = re.compile(
    rf"\b(?:subject to|except as (?:\w+ ){{1,4}}?(?:in|under)|save as (?:\w+ ){{1,4}}?in) (?:the \w+ (?:of|in) )?{_SECTION}",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Saving:
    scope: Scope
    topics: frozenset[str]  # categories; none if it does not say
    sections: tuple[str, ...] = ()  # the numbers that it makes an exception to


def cue_offsets(text: str) -> Iterator[int]:
    lowered = text.replace("İ", "i").lower()  # the one letter that lower-casing would lengthen
    for cue in _CUES:
        at = lowered.find(cue)
        while at >= 0:
            yield at
            at = lowered.find(cue, at + 1)


def read_saving(text: str) -> Saving | None:
    text = text.lower()
    saves = _SAVES.search(text)
    if not (saves or (_CONTRAST.match(text) and _IN_FAVOUR.search(text))) or _NOT_A_SAVING.search(text):
        return None
    topics = frozenset(category for category, words in _TOPICS.items() if re.search(words, text))
    if not saves:
        return Saving("previous", topics)
    subject = text[: saves.end()]
    if sections := re.findall(rf"(?<!this )\b{_SECTION}", subject):
        return Saving("section", topics, tuple(sections))
    if re.search(rf"\bnothing (?:\w+ )?in {_CONTRACT}|^\W*{_CONTRACT} (?:do|does|shall|will) not", text):
        return Saving("document", topics)
    return Saving("above" if re.search(r"\b(?:above|foregoing|preceding)\b", text) else "section", topics)


def sections_deferred_to(text: str) -> list[str]:
    """The 12 of "Subject to section 12"."""
    return _DEFERS.findall(text)
