"""What the detector is given, and what it answers."""

import re
from typing import NamedTuple

import numpy as np

Span = tuple[int, int]

_WORD = re.compile(r"\w+(?:['’]\w+)*")
_BRIDGE = re.compile(r"[ /-]|,? (?:\w{1,4} ){0,2}")  # "suspend or terminate" reads better as one phrase
# One character for one, so that offsets hold. "İ" is the one letter that lower-casing would lengthen.
_PLAIN = str.maketrans("‘’‚“”„«»–—İ", '\'\'\'"""""--I')
LEAD_IN_READ = 360  # characters, half from each end: every item of a list repeats them
EVIDENCE_SHARE = 0.75  # of the weight on words
LEAST_SHARE = 0.15  # of the strongest word's
MAX_EVIDENCE_WORDS = 8


class Passage(NamedTuple):
    text: str
    lead_in: str = ""  # the words that a list item continues, outermost first
    heading: str = ""  # read by itself, and only for whom its section binds
    items: str = ""  # the list that this clause opens

    @property
    def whole(self) -> str:
        return f"{self.lead_in} {self.text}" if self.lead_in else self.text

    @property
    def as_read(self) -> str:
        """What the encoder is given. It ends with `text`, less its capitals and typography."""
        lead_in, half = self.lead_in, LEAD_IN_READ // 2
        if len(lead_in) > LEAD_IN_READ:
            lead_in = f"{lead_in[:half].rpartition(' ')[0]} {lead_in[-half:].partition(' ')[2]}"
        return self._replace(lead_in=lead_in).whole.translate(_PLAIN).lower()


class Match(NamedTuple):
    key: str  # a rationale's id, or the name of a category or cue
    score: float
    evidence: list[Span]  # offsets into the passage's own text


class WordWeights:
    """Turns weights on one window's tokens into the words of a passage that carry most of them."""

    def __init__(self, passage: Passage, offsets: list[Span]) -> None:
        self._text = passage.text
        shift = len(passage.as_read) - len(passage.text)
        self._ends = np.array([end for _, end in offsets]) - shift
        # The lead-in's tokens end before 0, so they fall in no word.
        self._words = [word.span() for word in _WORD.finditer(self._text, 0, int(self._ends.max()) + 50)]
        starts, ends = np.array(self._words, int).reshape(-1, 2).T
        self._word_of = np.searchsorted(ends, self._ends)
        self._inside = np.append(starts, np.inf)[self._word_of] < self._ends

    def evidence(self, token_weights: np.ndarray) -> list[Span]:
        weights = token_weights[self._inside].clip(min=1e-9)
        if not len(weights):
            return [(0, len(self._text))]
        by_word = np.bincount(self._word_of[self._inside], weights)
        strongest = np.argsort(-by_word, kind="stable")[:MAX_EVIDENCE_WORDS]
        enough = np.searchsorted(by_word[strongest].cumsum(), EVIDENCE_SHARE * by_word.sum()) + 1
        enough = min(enough, (by_word >= LEAST_SHARE * by_word.max()).sum())
        spans: list[Span] = []
        for start, end in sorted(self._words[word] for word in strongest[:enough].tolist()):
            if spans and _BRIDGE.fullmatch(self._text, spans[-1][1], start):
                start = spans.pop()[0]
            spans.append((start, end))
        return spans
