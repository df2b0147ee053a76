"""The public corpora, read into one kind of example."""

import csv
import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from claudette_lab.splits import Split, split_of
from rationales import CATEGORIES, FIRST_RELEASE_CATEGORIES
from rationales.catalogue import BY_CODE

MULTILINGUAL_LANGUAGES = ("en", "de", "it", "pl")
LINKED_CODES = ("A", "CH", "CR", "LTD", "TER")
LINKED_CATEGORIES = tuple(BY_CODE[code] for code in LINKED_CODES)

_LEXGLUE_LABELS = {category.name.lower(): category.id for category in CATEGORIES.values()}
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}


@dataclass
class Example:
    text: str  # with its lead-ins
    document: str = ""
    # Category -> how true it is. One that is left out is false if `covers` names it, and otherwise unknown.
    labels: Mapping[str, float] = field(default_factory=dict)
    # Rationale id -> how true it is, for the categories whose grounds are known.
    links: Mapping[str, float] = field(default_factory=dict)
    levels: Mapping[str, int] = field(default_factory=dict)
    covers: frozenset[str] = frozenset(FIRST_RELEASE_CATEGORIES)
    cues: frozenset[str] | None = None  # safeguards, scope and the like; None if nobody looked for them
    language: str = "en"
    corpus: str = ""
    key: str = ""  # what our labels call it

    @property
    def unfair(self) -> bool:
        return any(truth >= 0.5 for truth in self.labels.values())


def in_split(examples: Iterable[Example], *splits: Split) -> list[Example]:
    return [example for example in examples if split_of(example.document) in splits]


def detokenize(text: str) -> str:
    """Undoes the corpora's Penn Treebank tokenisation, which no real upload has."""
    text = re.sub(r"-[lr][rsc]b-", lambda match: _BRACKETS[match[0]], text.strip())
    text = re.sub(r"`` ?| ?''", '"', text).replace("` ", "'").replace("\\/", "/")
    text = re.sub(r" (n't|'(?:s|re|ll|ve|d|m)?)(?=\W|$)", r"\1", text)
    text = re.sub(r" ([,.;:!?%)\]}])", r"\1", text)
    return re.sub(r"([(\[{$]) ", r"\1", text).replace("can not", "cannot")


def load_tos100(corpora: Path) -> list[Example]:
    return _load_linked(corpora / "tos100" / "dataset.csv", "tos100")


def load_tos30(corpora: Path) -> list[Example]:
    return _load_linked(corpora / "tos30" / "dataset_30.csv", "tos30")


def _load_linked(path: Path, corpus: str) -> list[Example]:
    return [
        Example(
            detokenize(row["text"]),
            row["document"],
            labels={category: 1.0 for code, category in BY_CODE.items() if row.get(code) == "1"},
            links={
                f"{code}-{int(index) + 1}": 1.0
                for code in LINKED_CODES
                for index in re.findall(r"\d+", row[f"{code}_targets"])
            },
            corpus=corpus,
        )
        for row in csv_rows(path)
    ]


def csv_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def json_lines(path: Path) -> list[Any]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def tos100_folds(corpora: Path) -> list[set[str]]:
    """The documents that each published fold tests on."""
    names = {int(row["document_ID"]): row["document"] for row in csv_rows(corpora / "tos100" / "dataset.csv")}
    folds = json.loads((corpora / "tos100" / "tos_100_splits_10_kfold.json").read_bytes())
    return [{names[number] for number in folds[name]["test"]} for name in sorted(folds)]


def load_multilingual(corpora: Path, language: str) -> list[Example]:
    examples = []
    for path in sorted((corpora / "multilingual" / "sentences" / language / "original").glob("*.txt")):
        tags = corpora / "multilingual" / "tags" / language / "original" / path.name
        lines = (file.read_text("utf-8-sig").split("\n") for file in (path, tags))
        for sentence, tagged in zip(*lines, strict=False):
            if sentence.strip():
                levels = parse_tags(tagged)
                labels = {category: 1.0 for category, level in levels.items() if level > 1}
                examples.append(
                    Example(
                        sentence.strip(),
                        path.stem,
                        labels,
                        levels=levels,
                        language=language,
                        corpus="multilingual",
                    )
                )
    return examples


def parse_tags(tags: str) -> dict[str, int]:
    """`ter2 ter3 ltd1` -> each category's highest level."""
    found = sorted(re.findall(r"\b([A-Z]+)([123])\b", tags.upper()))
    return {BY_CODE[code]: int(level) for code, level in found if code in BY_CODE}


def load_unfair_tos(corpora: Path) -> dict[str, list[Example]]:
    """LexGLUE's UNFAIR-ToS, by its own split."""
    splits: dict[str, list[Example]] = {}
    covers = frozenset(FIRST_RELEASE_CATEGORIES) - {"privacy_included"}
    for row in json_lines(corpora / "unfair_tos" / "unfair_tos.jsonl"):
        labels = {_LEXGLUE_LABELS[label.lower()]: 1.0 for label in row["labels"]}
        example = Example(detokenize(row["text"]), row["company"], labels, covers=covers, corpus="unfair_tos")
        splits.setdefault(row["data_type"], []).append(example)
    return splits


def load_uokik(corpora: Path) -> dict[Split, list[Example]]:
    """Clauses that Polish courts prohibited, with no kind given. A fifth of the cases is held out."""
    splits: dict[Split, list[Example]] = {"train": [], "test": []}
    for row in csv_rows(corpora / "uokik" / "clauses.csv"):
        held_out = hashlib.sha256(row["case"].encode()).digest()[0] % 5 == 0
        example = Example(row["text"], row["case"], covers=frozenset(), language="pl", corpus="uokik")
        splits["test" if held_out else "train"].append(example)
    return splits
