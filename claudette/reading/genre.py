"""Whether a text reads like terms at all, so that a wrong page never gets a clean bill."""

import re

from claudette.reading.document import Paragraph
from claudette.reading.languages import ANY
from claudette.translation import gettext_noop

_SUBJECTS = [re.compile(str(stems)) for stems in ANY.subjects.values()]
# Other pages use these too, so they count only towards the text as a whole.
_STOCK_WORDS = [
    re.compile(words)
    for words in (
        "may |will not|cannot|kann|können|può|potr|posso|possia|moż",
        "rights?\\b|responsib|recht|verantwort|diritt|praw",
        "third.part|provided|permit|prohibit|unless|dritte|sofern|gemäß|terz[ie]|qualsiasi|trzeci|zgodnie|wszelk",
        "the service|our service|your account|cancel|dienst|konto|servizi|l.utente|usług|użytkownik",
    )
]
_PROMISE = re.compile(
    r"\b(?:can|will|not|terms|account|law|agree\w*|consent|final|rules?|polic\w+|users?|content|notice"
    r"|darf|nicht|nutz\w+|non|nie)\b"
)
_EXCERPT = 1000  # characters
_SAMPLES, _SAMPLE_LENGTH = 12, 1000
_CHARACTERS_A_MENTION = 450

NOT_TERMS = gettext_noop(
    "This text does not look like terms of service, so finding nothing unfair in it says nothing about the "
    "service. Check the text that was read, and use the page or file that holds the terms themselves."
)


def count_subjects(text: str, enough: int) -> int:
    """How many of a contract's usual subjects `text` touches, counting up to `enough`."""
    text, count = text.lower(), 0
    for subject in _SUBJECTS:
        count += subject.search(text) is not None
        if count == enough:
            break
    return count


def looks_like_terms(text: str) -> bool:
    """A contract keeps returning to several subjects; a news story or a home page only brushes some."""
    step = max(len(text) // _SAMPLES, _SAMPLE_LENGTH)
    sample = " ".join(text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), step)).lower()
    mentions = [len(words.findall(sample)) for words in (*_SUBJECTS, *_STOCK_WORDS)]
    if len(text) < _EXCERPT:  # a clause or two that someone pasted
        return sum(mentions) + len(_PROMISE.findall(sample)) > len(text) // 250
    needed = min(len(text) // 1500, 4)
    is_dense = (sum(mentions) - max(mentions)) * _CHARACTERS_A_MENTION >= len(sample)
    return is_dense and count_subjects(text, needed) >= needed


def is_small_print(text: str) -> bool:
    """Whether text in a page's margin may be a term, and is no mere title or copyright line."""
    if text.count(" ") >= 9 and count_subjects(text, 1):
        return True
    return text.endswith(".") and text.count(" ") >= 3 and not re.search(f"©|{ANY.copyright}", text, re.I)


def small_print(margins: list[Paragraph]) -> list[Paragraph]:
    """Once each, the terms among what headers and footers say."""
    return list(
        {paragraph.text: paragraph for paragraph in margins if is_small_print(paragraph.text)}.values()
    )
