"""Examples as token ids and target arrays."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from tokenizers import Tokenizer

from claudette_lab.corpora import Example
from claudette_lab.labels import GENRES, sentence_key
from memnet.passage import Passage
from memnet.slots import Slots, topic_key
from memnet.windows import WINDOW
from rationales import CATEGORIES

UNKNOWN = -1.0


@dataclass
class Dataset:
    """Each array is UNKNOWN where nobody said."""

    examples: Sequence[Example]
    tokens: list[list[int]]
    labels: np.ndarray  # (examples, categories)
    links: np.ndarray  # (examples, grounds), given the category
    clearly: np.ndarray  # (examples, categories): whether an unfair clause is of level 3
    cues: np.ndarray  # (examples, cues)

    @property
    def telling(self) -> np.ndarray:
        """The clauses in which there is something to find."""
        return np.hstack([self.labels, self.cues]).max(1) > 0


def company_of(example: Example) -> str:
    """Enough of the name to survive the corpora's different spellings."""
    return example.document.lower()[:4]


def merge_repeats(examples: Sequence[Example]) -> list[Example]:
    """One example per sentence. Where its copies disagree, a label is the average of those that cover it."""
    groups = defaultdict(list)
    for example in examples:
        groups[sentence_key(example.text)].append(example)
    groups.pop(sentence_key(""), None)
    return [group[0] if len(group) == 1 else _merged(group) for group in groups.values()]


def _merged(group: list[Example]) -> Example:
    def truth(category: str) -> float:
        return float(np.mean([e.labels.get(category, 0) for e in group if category in e.covers] or [0]))

    fullest = max(group, key=lambda example: len(example.covers))
    return replace(
        fullest,
        labels={category: truth(category) for example in group for category in example.labels},
        links=fullest.links or {slot: value for example in group for slot, value in example.links.items()},
        levels={category: level for example in group for category, level in example.levels.items()},
    )


def encode(examples: Sequence[Example], tokenizer: Tokenizer, slots: Slots) -> Dataset:
    encodings = tokenizer.encode_batch_fast([Passage(example.text).as_read for example in examples])
    tokens = [encoding.ids[:-1][: WINDOW - 1] + encoding.ids[-1:] for encoding in encodings]
    labels, clearly, links, cues = (
        np.full((len(examples), len(names)), UNKNOWN, np.float32)
        for names in (slots.categories, slots.categories, slots.ids, slots.cues)
    )
    for row, example in enumerate(examples):
        labels[row] = [example.labels.get(c, 0 if c in example.covers else UNKNOWN) for c in slots.categories]
        for category in example.labels.keys() & slots.grounds.keys():
            column = slots.categories.index(category)
            if any(ground.id in example.links for ground in CATEGORIES[category].grounds):
                own = [example.links.get(ground, 0) for ground in slots.grounds[category]]
                links[row, slots.membership[column]] = own
            if example.levels.get(category, 0) > 1:
                clearly[row, column] = example.levels[category] == 3
        if example.cues is not None:
            cues[row] = _cue_targets(example, example.cues, slots.cues)
    return Dataset(examples, tokens, labels, links, clearly, cues)


def _cue_targets(example: Example, given: frozenset[str], cues: list[str]) -> list[float]:
    """A topic is known only of a term, a safeguard or a statement of scope."""
    has_topic = bool(example.labels or given.difference(GENRES))
    given = given | {topic_key(category) for category in example.labels}
    return [cue in given if has_topic or cue[0] != "@" else UNKNOWN for cue in cues]
