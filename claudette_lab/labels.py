"""Our own data, in the notation of data/guide.md: model-written clauses, and labels for outside text."""

import hashlib
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from claudette.analysis.passages import passages_of
from claudette.analysis.report import Report
from claudette.reading import Source, read
from claudette_lab.corpora import Example, load_multilingual, load_tos100, load_uokik
from memnet.slots import topic_key
from rationales import CATEGORIES, GROUNDS
from rationales.catalogue import BY_CODE, category_of

DATA = Path(__file__).with_name("data")
GENRES = ("=privacy", "=other")  # the labels of sentences from texts that are not terms
LESS_TELLING = 0.99  # the truth of a ground that was not listed first in its category
EXPERTS_SAY = 0.7  # where experts and the model both labelled a sentence


def letters_of(text: str) -> str:
    return re.sub(r"[\W\d_]", "", text.lower())


def sentence_key(text: str) -> str:
    """Names a sentence without holding it, whatever its numbering, case and punctuation."""
    return hashlib.blake2b(letters_of(text).encode(), digest_size=5).hexdigest()


def labelled(example: Example, notation: str, covers: frozenset[str]) -> Example:
    labels: dict[str, float] = {}
    links: dict[str, float] = {}
    cues = set()
    for label in notation.split():
        if label in GROUNDS:
            category = category_of(label)
            links[label] = LESS_TELLING if labels.get(category) == 1 else 1.0
            labels[category] = 1.0
        elif label[0] == "?":
            labels.setdefault(BY_CODE[label[1:]], 0.35)
        elif label != "-":
            cues.add(topic_key(BY_CODE[label[1:]]) if label[0] == "@" else label)
    return replace(example, labels=labels, links=links, levels={}, cues=frozenset(cues), covers=covers)


def read_lines(path: Path) -> Iterator[tuple[str, str, frozenset[str]]]:
    """Each line's labels and what they label, with the categories that its file covers.

    Those are the codes in the nearest `covers.txt`, so a category added later is unknown in older files.
    """
    declared = next(file for folder in path.parents if (file := folder / "covers.txt").exists())
    covers = frozenset(BY_CODE[code] for code in declared.read_text("utf-8").split())
    for line in path.read_text("utf-8").splitlines():
        notation, separator, subject = line.partition(" | ")
        if separator:
            yield notation, subject.strip(), covers


def load_written(folder: str, languages: Collection[str]) -> list[Example]:
    return [
        labelled(Example(text, path.stem, language=language, corpus="written"), notation, covers)
        for language in sorted(languages)
        for path in sorted((DATA / folder / language).rglob("*.txt"))
        if path.name != "covers.txt"
        for notation, text, covers in read_lines(path)
    ]


def load_labelled(corpora: Path, folder: str, languages: Collection[str]) -> list[Example]:
    """Outside sentences under our labels, whose files are named `CORPUS/LANGUAGE/DOCUMENT.txt`."""
    examples = []
    for path in sorted((DATA / folder).glob("*/*/*.txt")):
        corpus, language = path.parts[-3:-1]
        if language in languages:
            known = {key: (notation, covers) for notation, key, covers in read_lines(path)}
            sentences = sentences_of(corpora, corpus, language, path.stem)
            examples += [labelled(each, *known[each.key]) for each in sentences if each.key in known]
    return examples


def read_contract(corpora: Path, language: str, document: str) -> Report:
    path = corpora / "text" / language / f"{document}.md"
    return Report.unjudged(document, read(Source(path.name, path.read_bytes())))


def sentences_of(corpora: Path, corpus: str, language: str, document: str) -> list[Example]:
    if corpus != "text":
        return [
            each
            for each in _corpus(corpora, corpus, language)
            if corpus == "uokik" or each.document == document
        ]
    report = read_contract(corpora, language, document)
    return [
        Example(passage.whole, document, language=language, corpus=corpus, key=sentence_key(clause.text))
        for clause, passage in zip(report.clauses, passages_of(report, report.clauses), strict=True)
    ]


@cache
def _corpus(corpora: Path, corpus: str, language: str) -> list[Example]:
    if corpus == "uokik":
        examples = load_uokik(corpora)["train"]
    else:
        examples = load_multilingual(corpora, language) if corpus == "multilingual" else load_tos100(corpora)
    return [replace(example, key=sentence_key(example.text)) for example in examples]


def with_experts(ours: Example, experts: Example) -> Example:
    """The experts have the larger say in their own categories. They file price changes under change."""
    labels, links = dict(ours.labels), dict(ours.links)
    for category in experts.covers:
        theirs, own = experts.labels.get(category, 0), ours.labels.get(category, 0)
        if any(CATEGORIES[narrower].part_of == category for narrower in ours.labels):
            theirs = min(theirs, own)
        if truth := EXPERTS_SAY * theirs + (1 - EXPERTS_SAY) * own:
            labels[category] = truth
        grounds = [ground.id for ground in CATEGORIES[category].grounds]
        if experts.links.keys() & grounds:
            for ground in grounds:
                links[ground] = (experts.links.get(ground, 0) + ours.links.get(ground, 0)) / (2 if own else 1)
    return replace(ours, labels=labels, links=links, levels=experts.levels)
