"""Cuts clauses into the stretches that the encoder reads."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from tokenizers import Tokenizer

WINDOW = 160
# A longer clause is read in pieces. It names its subject and verb first, so each repeats the opening.
OPENING = 24
OVERLAP = 24
COMPOUND_FROM = 150  # characters
SHORTEST_STATEMENT = 30
# A semicolon in any language, or an English conjunction before a new subject.
_JOINT = re.compile(r"; |, (?:and|but) (?=(?:we|you) |(?:[^ ,]+ ){1,5}(?:may|shall|will|must|is|are)\b)")

T = TypeVar("T")


def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # "[SEP]" in a contract is text.
    tokenizer.encode_special_tokens = True
    return tokenizer


def statements(text: str) -> list[tuple[int, int]]:
    """The short statements of a compound sentence, which the rest of it could drown."""
    joints = list(_JOINT.finditer(text)) if len(text) >= COMPOUND_FROM else []
    spans = zip(
        [0, *(joint.end() for joint in joints)],
        [*(joint.start() for joint in joints), len(text)],
        strict=True,
    )
    return [(start, end) for start, end in spans if SHORTEST_STATEMENT < end - start < 0.35 * len(text)]


def windows(tokens: Sequence[T]) -> list[list[T]]:
    """Covers every token. `tokens` starts and ends with the encoder's markers, and so does each window."""
    if len(tokens) <= WINDOW:
        return [list(tokens)]
    opening, body, closing = tokens[:OPENING], tokens[OPENING:-1], tokens[-1]
    count = -(-(len(body) - OVERLAP) // (WINDOW - OPENING - 1 - OVERLAP))
    step = -(-(len(body) - OVERLAP) // count)
    return [[*opening, *body[n * step : (n + 1) * step + OVERLAP], closing] for n in range(count)]


def by_length(tokens: Sequence[Sequence[int]], budget: int) -> Iterator[list[int]]:
    """Rows in batches of like length, each of at most `budget` tokens once padded."""
    batch: list[int] = []
    for row in sorted(range(len(tokens)), key=lambda row: len(tokens[row])):
        if batch and (len(batch) + 1) * len(tokens[row]) > budget:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
