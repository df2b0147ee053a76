"""The language of a document and of each of its passages."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

import pycld2

from claudette.reading.document import ReadError
from claudette.reading.languages import LANGUAGES
from claudette.reading.lines import ends_sentence
from claudette.reading.sentences import sentence_spans

_SUPPORTED = "Claudette reads " + ", ".join(language.name for language in LANGUAGES.values())
_NAMES = {code: name.replace("_", " ").title() for name, code in pycld2.LANGUAGES} | {"zh-Hant": "Chinese"}
_NAME_OR_NUMBER = re.compile(r"(?:^| )\W?(?:[A-Z][a-zà-ž]|\d)")
_SHORTEST_SURE = 60  # bytes; a shorter passage only chooses between its neighbours' languages
_SUBSTANTIAL = 200  # bytes in an unsupported language, about one long clause
_WORTH_READING = 10_000  # bytes in a supported language, however much else there is

Shares = dict[str, int]  # bytes by language, most first


@dataclass(slots=True)
class Languages:
    main: str
    of_passages: list[str]
    mixed: set[int]  # the passages that hold more than one
    notices: list[str]


def identify(passages: list[str]) -> Languages:
    """Refuses a document with next to nothing in a supported language."""
    found = [_shares(passage) for passage in passages]
    sizes: Counter[str] = Counter()
    for shares in filter(_is_sure, found):
        sizes.update(shares)
    sizes = sizes or Counter(_detect(" ".join(passages)))
    main = max(LANGUAGES, key=lambda code: sizes[code])
    foreign = [code for code, _ in sizes.most_common() if code not in LANGUAGES]
    if foreign and sum(sizes[code] for code in LANGUAGES) < min(sizes.total() / 5, _WORTH_READING):
        raise ReadError(
            "unsupported_language",
            f"This document is in {_name(foreign[0])}. {_SUPPORTED}: use a version in one of those.",
        )
    detected = list(zip(found, passages, strict=True))
    unread = {
        code: max(detected, key=lambda pair: pair[0].get(code, 0))[1]
        for code in foreign
        if sizes[code] >= min(_SUBSTANTIAL, sizes.total() / 5)
    } or _foreign_sentences([passage for shares, passage in detected if shares.keys() - LANGUAGES], main)
    notices = []
    if unread:
        example = next(iter(unread.values()))
        notices.append(
            f"Part of this document is in {', '.join(map(_name, unread))}, such as the passage that begins "
            f"“{example[:60]}…”. {_SUPPORTED}, so unfair clauses in that part may be missed."
        )
    mixed = {index for index, shares in enumerate(found) if len(shares) > 1}
    return Languages(main, _settle(found, main), mixed, notices)


def languages_within(sentences: list[str], default: str) -> list[str]:
    return _settle([_shares(text) for text in sentences], default)


def _foreign_sentences(passages: list[str], main: str) -> dict[str, str]:
    """A whole sentence in each unsupported language. Laws and firms named within a sentence do not count."""
    examples: dict[str, str] = {}
    for passage in passages:
        for start, end in sentence_spans(passage, main):
            sentence = passage[start:end]
            if ends_sentence(sentence):
                for code, size in _shares(sentence).items():
                    if code not in LANGUAGES and size >= max(_SHORTEST_SURE, 0.9 * len(sentence)):
                        examples.setdefault(code, sentence)
    return examples


def _name(code: str) -> str:
    return _NAMES.get(code, "an unknown language")


def _shares(text: str) -> Shares:
    return {} if _is_names(text) else _detect(text)


def _is_names(text: str) -> bool:
    """An address or a title in capitalised words says little about the language of the clauses."""
    return len(text) < 300 and 2 * len(_NAME_OR_NUMBER.findall(text)) > text.count(" ")


def _detect(text: str) -> Shares:
    if len(text) < 20:
        return {}
    try:
        reliable, size, guesses = pycld2.detect(text, isPlainText=True)
    except pycld2.error:  # it refuses unassigned code points
        reliable, size, guesses = pycld2.detect("".join(filter(str.isprintable, text)), isPlainText=True)
    shares = {code: size * percent // 100 for _, code, percent, _ in guesses if code != "un"}
    # An even mix of languages counts as unreliable too.
    return shares if reliable else {code: size for code, size in shares.items() if size >= _SHORTEST_SURE}


def _is_sure(shares: Shares) -> bool:
    return sum(shares.values()) >= _SHORTEST_SURE


def _settle(found: list[Shares], default: str) -> list[str]:
    guesses = [next((code for code in shares if code in LANGUAGES), "") for shares in found]
    sure = [guess if _is_sure(shares) else "" for guess, shares in zip(guesses, found, strict=True)]
    before = accumulate(sure, _latest)
    after = list(accumulate(reversed(sure), _latest))[::-1]
    return [
        next((code for code in (guess, default) if code and code in near), near[1] or near[0] or default)
        for guess, *near in zip(guesses, before, after, strict=True)
    ]


def _latest(last: str, own: str) -> str:
    return own or last
