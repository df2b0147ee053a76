"""A font with a broken character map looks right, and reads as noise."""

import re
from functools import lru_cache
from itertools import groupby

from claudette.reading.columns import Piece
from claudette.reading.identification import likeliest
from claudette.reading.languages import ANY

_SHORTEST = 30  # characters that show what a passage is
_NO_EVIDENCE = re.compile(
    r"(?<!\S)\S*(?:://|www\.|\w@[\w-]+\.|\.[a-z]{2,3}/)\S*"
    r"|[._…·=*-]{3,}|(?<!\S)\W{0,3}\d[\d.,/:-]*\W{0,2}(?!\S)"
)
_WORD = re.compile(r"[^\s\"'“”‘’„«»()\[\].,;:!?¿¡/-]{2,}")
_CONSONANT = "[b-df-hj-np-tv-xz]"
_UNSPEAKABLE = re.compile(
    rf"^{_CONSONANT}{{4,}}$|{_CONSONANT}{{6}}|[^\w\u2000-\uf8ff&%€$£®©]|\d\D+\d|[à-ɏ]{{4}}"
)


def noise_among(lines: list[Piece]) -> list[Piece]:
    """Runs of lines that share few words with any language or the rest of the page, and cannot be spoken."""
    words = [_WORD.findall(_NO_EVIDENCE.sub("", line.text).lower()) for line in lines]
    plain = [6 * sum(map(_is_common, own)) > len(own) > 2 for own in words]
    known = {word for own, is_plain in zip(words, plain, strict=True) if is_plain for word in own}

    def is_unfamiliar(index: int) -> bool:
        return not plain[index] and 4 * sum(word in known for word in words[index]) < len(words[index])

    noise = []
    for unfamiliar, indexes in groupby(range(len(lines)), key=is_unfamiliar):
        run = [lines[index] for index in indexes]
        if unfamiliar and _is_noise(" ".join(line.text for line in run)):
            noise += [line for line in run if not is_plainly_language(line.text)]
    return noise


@lru_cache(maxsize=5000)
def _is_common(word: str) -> bool:
    return word in ANY.small_words or word in ANY.statement_words


def _is_noise(text: str) -> bool:
    words = _WORD.findall(_NO_EVIDENCE.sub("", text))
    size = sum(map(len, words))
    if 2 * text.count("\ufffd") > size > 5:
        return True
    if size < _SHORTEST * (1 if " " in text else 2):
        return False
    if sum(len(word) for word in words if _UNSPEAKABLE.search(word.lower())) > 0.5 * size:
        return True
    is_prose = sum(word.islower() or word.isupper() for word in words) >= 0.7 * len(words) > 5
    return is_prose and text.count(",") < len(words) / 4 and likeliest(text)[1] < 0.3


def is_plainly_language(line: str) -> bool:
    words = _WORD.findall(line.lower())
    return likeliest(line)[1] > 0.5 and 8 * sum(bool(_UNSPEAKABLE.search(word)) for word in words) <= len(
        words
    )
