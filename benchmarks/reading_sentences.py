"""Boundary F1 of sentence splitters on the multilingual corpus's running text, without its test companies.

Needs `claudette data fetch`, and `pip install sentencex blingfire` for the splitters that were not chosen.
"""

import argparse
import re
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

import nupunkt
from harness import header, row

from claudette.home import corpora_folder
from claudette.reading.characters import clean
from claudette.reading.languages import LANGUAGES
from claudette.reading.markers import without_markers
from claudette.reading.sentences import sentence_spans
from claudette_lab.splits import split_of

Splitter = Callable[[str, str], list[str]]


def splitters() -> dict[str, Splitter]:
    found: dict[str, Splitter] = {
        "Claudette": lambda text, language: [text[a:b] for a, b in sentence_spans(text, language)],
        "nupunkt": lambda text, _: nupunkt.sent_tokenize(text),
    }
    if find_spec("sentencex"):
        found["sentencex"] = lambda text, language: import_module("sentencex").segment(language, text)
    if find_spec("blingfire"):
        found["Bling Fire"] = lambda text, _: import_module("blingfire").text_to_sentences(text).split("\n")
    return found


def squeezed(text: str) -> str:
    return clean(text).replace(" ", "")


def boundaries(sentences: list[str]) -> set[int]:
    """Where sentences end, but for the last, counted without spaces."""
    return set(list(accumulate(len(squeezed(sentence)) for sentence in sentences))[:-1])


def scored(ends: set[int], text: str) -> set[int]:
    """The sentence files often make a sentence of a paragraph's own number. That counts for no splitter."""
    number = len(squeezed(text)) - len(squeezed(without_markers(text)))
    return {end for end in ends if end > number}


def paragraphs(corpus: Path, language: str) -> list[tuple[str, set[int]]]:
    """Each line of running text that the sentence file also holds, with the boundaries inside it."""
    found = []
    for path in sorted((corpus / "original_xml" / language).glob("*.xml")):
        if split_of(path.stem) == "test":
            continue
        sentences = (
            (corpus / "sentences" / language / "original" / f"{path.stem}.txt").read_text().splitlines()
        )
        joined, ends = "".join(map(squeezed, sentences)), boundaries(sentences)
        for line in re.sub(r"</?[a-z]+\d?m?>", "", path.read_text()).splitlines():
            letters = squeezed(line)
            if letters and (start := joined.find(letters)) >= 0:
                inside = {end - start for end in ends if start < end < start + len(letters)}
                found.append((clean(line), inside))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="?", type=Path, default=corpora_folder())
    corpus = parser.parse_args().corpora / "multilingual"
    if not corpus.is_dir():
        parser.error("Run `claudette data fetch` first.")
    texts = {language: paragraphs(corpus, language) for language in LANGUAGES}
    texts = {language: found for language, found in texts.items() if found}
    words = sum(len(text.split()) for found in texts.values() for text, _ in found)
    header("splitter", *texts, "words a second")
    for name, split in splitters().items():
        split("Loads its model.", "en")
        scores, seconds = [], 0.0
        for language, found in texts.items():
            started = time.process_time()
            results = [split(text, language) for text, _ in found]
            seconds += time.process_time() - started
            pairs = [
                (scored(boundaries(result), text), scored(gold, text))
                for result, (text, gold) in zip(results, found, strict=True)
            ]
            scores.append(2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs))
        row(name, *(f"{score:.3f}" for score in scores), f"{words / seconds:,.0f}")


if __name__ == "__main__":
    main()
