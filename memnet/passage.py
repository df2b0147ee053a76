"""What the detector is given, and what it answers."""

import re
from typing import NamedTuple

import numpy as np

from memnet.masking import mask

Span = tuple[int, int]

_WORD = re.compile(r"\w+(?:['’]\w+)*")
_BRIDGE = re.compile(r"[ /-]|,? (?:\w{1,4} ){0,2}")  # "suspend or terminate" reads better as one phrase
EVIDENCE_SHARE = 0.6  # of the weight on words
MAX_EVIDENCE_WORDS = 8


class Passage(NamedTuple):
    text: str
    lead_in: str = ""  # the words that a list item continues, through every list that it is in
    provider: str | None = None  # see masking.provider_name
    heading: str = ""  # of its section
    items: str = ""  # the list that it opens, if it is a lead-in

    @property
    def whole(self) -> str:
        return f"{self.lead_in} {self.text}" if self.lead_in else self.text

    @property
    def masked(self) -> str:
        text = mask(self.text, self.provider)
        return f"{mask(self.lead_in, self.provider)} {text}" if self.lead_in else text


class Match(NamedTuple):
    rationale: str
    score: float
    evidence: list[Span]  # offsets into the passage's own text


class WordWeights:
    """Turns weights on one window's tokens into the words of a passage that carry most of them."""

    def __init__(self, passage: Passage, offsets: list[Span]) -> None:
        self._text = passage.text
        shift = len(passage.whole) - len(passage.text)
        self._ends = np.array([end for _, end in offsets]) - shift
        # Markers end at 0 and the lead-in's tokens before it, so neither falls in a word.
        self._words = [word.span() for word in _WORD.finditer(self._text, 0, int(self._ends.max()) + 50)]
        starts, ends = np.array(self._words, int).reshape(-1, 2).T
        self._word_of = np.searchsorted(ends, self._ends)
        self._inside = np.append(starts, np.inf)[self._word_of] < self._ends

    def evidence(self, token_weights: np.ndarray) -> list[Span]:
        weights = token_weights[: len(self._ends)][self._inside].clip(min=1e-9)
        if not len(weights):
            return [(0, len(self._text))]
        by_word = np.bincount(self._word_of[self._inside], weights)
        strongest = np.argsort(-by_word, kind="stable")[:MAX_EVIDENCE_WORDS]
        enough = np.searchsorted(by_word[strongest].cumsum(), EVIDENCE_SHARE * by_word.sum()) + 1
        spans: list[Span] = []
        for start, end in sorted(self._words[word] for word in strongest[:enough]):
            if spans and _BRIDGE.fullmatch(self._text, spans[-1][1], start):
                start = spans.pop()[0]
            spans.append((start, end))
        return spans
