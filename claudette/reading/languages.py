"""The language of a document and of each of its paragraphs."""

from collections import Counter
from dataclasses import dataclass

import pycld2

from claudette.reading.document import Paragraph, ReadError

LANGUAGES = {"en": "English", "de": "German", "it": "Italian", "pl": "Polish"}

_SUPPORTED = "Claudette reads English, German, Italian and Polish"
_NAMES = {code: name.replace("_", " ").title() for name, code in pycld2.LANGUAGES} | {"zh-Hant": "Chinese"}
_SHORTEST_SURE = 60  # bytes; less takes the language of its neighbours
_SUBSTANTIAL = 200  # bytes in an unsupported language, about one clause


@dataclass(slots=True)
class Languages:
    main: str
    of_paragraphs: list[str]
    notices: list[str]


def identify(paragraphs: list[Paragraph]) -> Languages:
    """Refuses a document with next to nothing in a supported language."""
    found = [_detect(paragraph.text) for paragraph in paragraphs]
    sizes: Counter[str] = Counter()
    for shares in found:
        sizes.update(shares)
    if not sizes:
        sizes.update(_detect(" ".join(paragraph.text for paragraph in paragraphs)))
    main = max(LANGUAGES, key=lambda code: sizes[code])
    foreign = [code for code, _ in sizes.most_common() if code not in LANGUAGES]
    supported = sum(sizes[code] for code in LANGUAGES)
    if foreign and supported < 0.2 * sizes.total() and supported < 10_000:
        raise ReadError(
            "unsupported_language",
            f"This document is in {_NAMES[foreign[0]]}. {_SUPPORTED}: use a version in one of those.",
        )
    notices = []
    if unread := [code for code in foreign if sizes[code] >= min(_SUBSTANTIAL, sizes.total() / 5)]:
        example = next(
            (p.text for p, shares in zip(paragraphs, found, strict=True) if unread[0] in shares), ""
        )
        notices.append(
            f"Part of this document is in {', '.join(_NAMES[code] for code in unread)}, as in “{example[:60]}…”. "
            f"{_SUPPORTED}, so unfair clauses in that part may be missed."
        )
    return Languages(main, _fill(found, main), notices)


def _detect(text: str) -> dict[str, int]:
    """Bytes of `text` by language, most first; empty when unsure."""
    if len(text) < 20:
        return {}
    try:
        reliable, size, guesses = pycld2.detect(text, isPlainText=True)
    except pycld2.error:  # it refuses unassigned code points
        reliable, size, guesses = pycld2.detect("".join(filter(str.isprintable, text)), isPlainText=True)
    if not reliable or size < _SHORTEST_SURE:
        return {}
    return {code: size * percent // 100 for _, code, percent, _ in guesses if code != "un"}


def _fill(found: list[dict[str, int]], main: str) -> list[str]:
    sure = [next((code for code in shares if code in LANGUAGES), None) for shares in found]
    filled, language = [], main
    for own in reversed(sure):
        language = own or language
        filled.append(language)
    return filled[::-1]
