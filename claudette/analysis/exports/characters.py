"""Keeping a contract's text harmless, and cutting it up for highlighting."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from claudette.reading.document import Span

# Controls that would steer a terminal, reverse the reading order or break an XML file.
_UNSAFE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_BREAKS = re.compile("[\t\n\x0b\x0c\r\u2028\u2029]")


def printable(text: str) -> str:
    """The text on one line with control characters replaced. Its length is kept, so offsets hold."""
    return _UNSAFE.sub("\ufffd", _BREAKS.sub(" ", text))


@cache
def _letters_in(character: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", character).casefold()))


def letters_of(text: Iterable[str]) -> tuple[str, list[int]]:
    """Its letters and digits, and where each stands.

    A clause is found in its file by these, since reading mends spaces, hyphens and ligatures.
    """
    letters = list(map(_letters_in, text))
    return "".join(letters), [at for at, found in enumerate(letters) for _ in found]


def pieces(text: str, start: int, marks: Iterable[Span]) -> Iterator[tuple[str, bool]]:
    """Cuts text that begins at offset `start` into printable runs, each inside the marks or not."""
    text = printable(text)
    done = 0
    for mark_start, mark_end in sorted(marks):
        begin, end = max(mark_start - start, done), min(mark_end - start, len(text))
        if begin < end:
            if done < begin:
                yield text[done:begin], False
            yield text[begin:end], True
            done = end
    if done < len(text):
        yield text[done:], False
