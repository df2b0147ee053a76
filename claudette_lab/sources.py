"""Which examples each shipped model trains and is calibrated on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from claudette_lab.corpora import MULTILINGUAL_LANGUAGES, Example, in_split, load_multilingual, load_tos100
from claudette_lab.labels import load_labelled, load_written, sentence_key, with_experts
from claudette_lab.splits import split_of
from rationales import GROUNDS
from rationales.catalogue import category_of

Pair = tuple[Example | None, Example]  # a sentence under our labels, if it has any, and under the experts'


def training_examples(corpora: Path, languages: Sequence[str]) -> list[Example]:
    """English serves every model, since what is learnt in one language carries to the others."""
    wanted = {"en", *languages}
    return [*in_split(_real(corpora, wanted), "train"), *load_written("written", wanted)]


def development_examples(corpora: Path, languages: Sequence[str]) -> list[Example]:
    return [*in_split(_real(corpora, set(languages)), "dev"), *load_written("development", set(languages))]


def _real(corpora: Path, languages: set[str]) -> list[Example]:
    """Every sentence that the experts or the model labelled, under both labels where it has both."""
    pairs, ours = both_labels(corpora, {"en", *languages})
    rates = _upheld(pairs)
    merged = [with_experts(_tempered(own, rates), theirs) if own else theirs for own, theirs in pairs]
    # What a court prohibited needs no second opinion.
    alone = [example if example.corpus == "uokik" else _tempered(example, rates) for example in ours]
    return [example for example in (*merged, *alone) if example.language in languages]


def both_labels(corpora: Path, languages: set[str]) -> tuple[list[Pair], list[Example]]:
    """The experts' sentences beside our labels for them, and the sentences that only we labelled."""
    experts = [
        e for code in MULTILINGUAL_LANGUAGES if code in languages for e in load_multilingual(corpora, code)
    ]
    ours = load_labelled(corpora, "labels", languages)
    by_place = {(e.corpus, e.language, e.document, e.key): e for e in ours}
    pairs = [
        (by_place.get((e.corpus, e.language, e.document, sentence_key(e.text))), e)
        for e in (*experts, *load_tos100(corpora))
    ]
    return pairs, [example for example in ours if example.corpus not in ("tos100", "multilingual")]


def _upheld(pairs: list[Pair]) -> dict[str, float]:
    """For each ground, how often the experts marked a training sentence to which we gave it first."""
    votes = defaultdict(list)
    for own, theirs in pairs:
        for ground, truth in own.links.items() if own and split_of(own.document) == "train" else ():
            if truth == 1 and (category := category_of(ground)) in theirs.covers:
                votes[ground].append(category in theirs.labels)
    rates = {ground: (sum(own) + 3) / (len(own) + 4) for ground, own in votes.items()}
    # The experts could not mark a ground that they did not have.
    return {
        ground: min(1, max(1.2 * rate, 0 if GROUNDS[ground].by_experts else 0.55))
        for ground, rate in rates.items()
    }


def _tempered(example: Example, rates: dict[str, float]) -> Example:
    """We mark more than the experts do, so our label is as true as they found its grounds."""
    truths: dict[str, float] = defaultdict(float)
    for ground in example.links:
        truths[category_of(ground)] = max(truths[category_of(ground)], rates.get(ground, 1))
    return replace(example, labels={**example.labels, **truths})
