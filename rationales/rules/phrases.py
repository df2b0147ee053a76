"""What "mentions" means: whole words, in any case, whatever punctuation lies between them.

`terminat*` takes any ending, and `we ... terminate` lets other words come between.
"""

import re
from functools import cached_property, lru_cache

_WORD = re.compile(r"\w+\*?|[$€£%§&]")


def pieces_of(phrase: str) -> list[list[str]]:
    """The phrase's runs of adjacent words."""
    return [words for piece in re.split(r"\.\.\.|…", phrase) if (words := _WORD.findall(piece))]


class Phrase:
    def __init__(self, phrase: str) -> None:
        self._pieces = pieces_of(phrase)
        # A text whose case-folded form lacks this cannot match, which is far quicker to test.
        self.anchor = max((word.rstrip("*") for words in self._pieces for word in words), key=len).casefold()

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        return [re.compile(r"\W*".join(map(_word_pattern, words)), re.IGNORECASE) for words in self._pieces]

    def find(self, text: str) -> list[tuple[int, int]]:
        """Where each piece first stands, or nothing if the text does not mention the phrase."""
        spans = [(0, 0)]
        for pattern in self._patterns:
            if not (match := pattern.search(text, spans[-1][1])):
                return []
            spans.append(match.span())
        return spans[1:]


def _word_pattern(word: str) -> str:
    if word.endswith("*"):
        return rf"\b{word[:-1]}\w*+"
    return rf"\b{word}\b" if re.match(r"\w", word) else re.escape(word)


phrase_for = lru_cache(maxsize=4096)(Phrase)
