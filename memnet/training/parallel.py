"""Carries the English model's grounds over to translations, as model-labelled links."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from memnet.batching import by_length
from memnet.corpora import Example
from memnet.encoders import encoder_folder
from memnet.network import SentenceEncoder, best_device, load_encoder, pad
from memnet.runtime import Runtime
from memnet.slots import Slots
from memnet.training.dataset import encode, masked
from memnet.training.distilling import links_from, read_with
from memnet.windows import load_tokenizer


def with_model_links(examples: Sequence[Example], english: Runtime) -> list[Example]:
    """The experts' links have no order. The model's do, and say which rationale should come first."""
    rows = [row for row, example in enumerate(examples) if example.unfair]
    as_read = masked(examples, english.ordinary_words)
    tokens = encode([as_read[row] for row in rows], english.tokenizer, english.slots).tokens
    linked = list(examples)
    for row, matches in zip(rows, read_with(english, tokens, lambda _: None), strict=True):
        by_category = [links_from(matches, english.slots, category) for category in examples[row].labels]
        linked[row] = replace(examples[row], links={s: t for links in by_category for s, t in links.items()})
    return linked


def carry_links(
    translated: Sequence[Example], english: Sequence[Example], encoder: str, slots: Slots
) -> list[Example]:
    """Each unfair clause takes the links of the likest English one of its contract and category.

    Their order will not do, because translations split and join sentences.
    """
    sources = [example for example in english if example.unfair]
    rows = [row for row, example in enumerate(translated) if example.unfair]
    vectors = _vectors([*sources, *(translated[row] for row in rows)], encoder, slots)
    candidates = defaultdict(list)
    for number, source in enumerate(sources):
        for category in source.labels:
            candidates[source.document, category].append(number)
    carried = list(translated)
    for row, vector in zip(rows, vectors[len(sources) :], strict=True):
        links: dict[str, float] = {}
        for category in translated[row].labels:
            if own := candidates[translated[row].document, category]:
                source = sources[own[(vectors[own] @ vector).argmax()]]
                members = {r.id for r in slots.rationales if r.category == category}
                links |= {slot: truth for slot, truth in source.links.items() if slot in members}
        carried[row] = replace(translated[row], links=links)
    return carried


@torch.inference_mode()
def _vectors(examples: Sequence[Example], encoder: str, slots: Slots) -> np.ndarray:
    tokens = encode(examples, load_tokenizer(encoder_folder(encoder)), slots).tokens
    network = SentenceEncoder(load_encoder(encoder)).to(best_device())
    batches = list(by_length(tokens, 2048))
    vectors = torch.cat([network(*pad([tokens[row] for row in rows], best_device()))[0] for rows in batches])
    return vectors.cpu().numpy()[np.argsort(np.concatenate(batches))]
