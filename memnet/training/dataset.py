"""Examples as token ids and target arrays."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from tokenizers import Tokenizer

from memnet.corpora import Example
from memnet.masking import mask, ordinary_words, provider_name
from memnet.slots import Slots
from memnet.windows import WINDOW

UNKNOWN = -1.0

# The experts linked no clauses in four categories. These patterns give model-labelled links for them;
# a clause that none fits takes its category's first rationale.
_WRITTEN_LINKS = {
    "J-2": r"\b(submit|consent|waive)",
    "LAW-2": r"conflicts?\W+of\W+law|choice\W+of\W+law|regardless|without regard",
    "USE-2": r"\bcontinu|after (any|the|such)",
    "USE-3": r"download|install|regist|sign(ing)? up|creat",
    "PINC-2": r"collect|process|transfer|consent",
}


@dataclass
class Dataset:
    examples: Sequence[Example]
    tokens: list[list[int]]
    labels: np.ndarray  # (examples, categories), UNKNOWN where nobody said
    links: np.ndarray  # (examples, slots), likewise
    clearly: np.ndarray  # (examples, categories): whether an unfair clause is of level 3, likewise

    @property
    def unfair(self) -> np.ndarray:
        return self.labels.max(1) >= 0.5


def company_of(example: Example) -> str:
    """Enough of the name to survive the corpora's different spellings."""
    return example.document.lower()[:4]


def document_texts(examples: Sequence[Example]) -> dict[tuple[str, ...], str]:
    sentences = defaultdict(list)
    for example in examples:
        sentences[example.corpus, example.language, example.document].append(example.text)
    return {key: " ".join(texts) for key, texts in sentences.items()}


def learn_ordinary_words(examples: Sequence[Example]) -> frozenset[str]:
    documents = document_texts(examples)
    companies = {example.document for example in examples}
    by_language = defaultdict(list)
    for (_, language, _), text in documents.items():
        by_language[language].append(text)
    return frozenset().union(*(ordinary_words(texts, companies) for texts in by_language.values()))


def masked(examples: Sequence[Example], ordinary: frozenset[str]) -> list[Example]:
    names = {key: provider_name(text, ordinary) for key, text in document_texts(examples).items()}
    return [replace(e, text=mask(e.text, names[e.corpus, e.language, e.document])) for e in examples]


def merge_repeats(examples: Sequence[Example]) -> list[Example]:
    """One example per sentence of a company. Where corpora disagree, its label is their average."""
    groups = defaultdict(list)
    for example in examples:
        groups[company_of(example), re.sub(r"\W", "", example.text.lower())].append(example)
    return [
        replace(
            group[-1],
            labels={c: sum(e.labels.get(c, 0) for e in group) / len(group) for x in group for c in x.labels},
            links={slot: truth for example in group for slot, truth in example.links.items()},
            levels={category: level for example in group for category, level in example.levels.items()},
        )
        for (_, letters), group in groups.items()
        if letters
    ]


def encode(examples: Sequence[Example], tokenizer: Tokenizer, slots: Slots) -> Dataset:
    encodings = tokenizer.encode_batch_fast([example.text for example in examples])
    tokens = [encoding.ids[:-1][: WINDOW - 1] + encoding.ids[-1:] for encoding in encodings]
    labels = np.zeros((len(examples), len(slots.categories)), np.float32)
    clearly = np.full_like(labels, UNKNOWN)
    links = np.full((len(examples), len(slots.ids)), UNKNOWN, np.float32)
    for row, example in enumerate(examples):
        for column, category in enumerate(slots.categories):
            if category in example.unknown:
                labels[row, column] = UNKNOWN
            elif truth := example.labels.get(category):
                labels[row, column] = truth
                members = np.flatnonzero(slots.membership[column])
                links[row, members] = _links(example, [slots.ids[member] for member in members])
                if example.levels.get(category, 0) > 1:
                    clearly[row, column] = example.levels[category] == 3
    return Dataset(examples, tokens, labels, links, clearly)


def _links(example: Example, ids: list[str]) -> list[float]:
    if any(slot in example.links for slot in ids):
        return [example.links.get(slot, 0.0) for slot in ids]
    if example.language == "en" and ids[-1] in _WRITTEN_LINKS:
        fits = [float(bool(re.search(_WRITTEN_LINKS[slot], example.text, re.I))) for slot in ids[1:]]
        return [float(not any(fits)), *fits]
    return [UNKNOWN] * len(ids)
