"""What a document's own spelling tells: which hyphens belong to a word, and whether "o" is one."""

import re
from functools import cached_property

from claudette.reading.languages import ANY

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]{1,40})-\n *([^\W\d_]+)")
_HEAD = re.compile(r"(-?)([^\W\d_]+)-$")


class Vocabulary:
    """The evidence is the document's own spelling, so it needs no dictionary of any language."""

    def __init__(self, text: str) -> None:
        self._text = text

    def join(self, line: str, following: str) -> str:
        """`line`, with its end made ready for `following` to be appended."""
        if not line.endswith("-") or not line[-2:-1].isalnum():
            return line + " "
        head, tail = _HEAD.search(line[-40:]), _WORD.match(following)
        if head is None or tail is None:
            return line
        first, second = head[2].lower(), tail[0].lower()
        if first + second in self._words:
            return line[:-1]
        if second in ANY.conjunctions:  # "pre- or post-payment"
            return line + " "
        is_compound = (
            f"{first}-{second}" in self._words
            or bool(head[1] or "-" in second or first in ANY.compound_starts)
            or head[2][-1].isupper() != tail[0][0].isupper()
            or (len(second) > 3 and {first, second} <= self._words)
        )
        return line if is_compound or self._never_breaks_words else line[:-1]

    def with_bullet(self, line: str) -> str:
        """Word's second bullet is the letter "o", which in some languages is a word."""
        return "◦" + line[1:] if line.startswith("o ") and self._has_letter_bullets else line

    @cached_property
    def _has_letter_bullets(self) -> bool:
        return len(re.findall(r"^ *o\s", self._text, re.MULTILINE)) > len(re.findall(r"\w o \w", self._text))

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(_BROKEN_WORD.sub(" ", self._text.lower())))

    @cached_property
    def _never_breaks_words(self) -> bool:
        """A long text that hyphenates would show it, by breaking some word that it also spells whole."""
        broken = _BROKEN_WORD.findall(self._text.lower())
        is_rare = self._text.count("\n") > 40 * len(broken) > 0
        return is_rare and not any(first + second in self._words for first, second in broken)
