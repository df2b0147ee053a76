"""Tells a title, which is not judged, from a statement that is only set like one."""

import re

from claudette.reading.languages import LANGUAGES, Words
from claudette.reading.lines import ends_sentence
from claudette.reading.markers import without_markers

_WORD = re.compile(r"[^\W\d_]+")


def is_title(text: str, language: str, *, styled: bool = False) -> bool:
    """Whether `text` only names a subject. `styled` says that the format marks it as a heading."""
    if len(text) > 160:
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
