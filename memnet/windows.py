"""Cuts tokenised clauses to the size that the encoder reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from tokenizers import Tokenizer

WINDOW = 192
# A longer clause is read in smaller pieces, so that a few unfair words are not drowned by the rest.
PIECE = 112
# It names its subject and verb first, so every piece repeats the opening.
OPENING = 24
OVERLAP = 28

T = TypeVar("T")


def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # "[SEP]" in a contract is text.
    tokenizer.encode_special_tokens = True
    return tokenizer


def windows(tokens: Sequence[T]) -> list[list[T]]:
    """Covers every token. `tokens` starts and ends with the encoder's markers, and so does each window."""
    if len(tokens) <= WINDOW:
        return [list(tokens)]
    opening, body, closing = tokens[:OPENING], tokens[OPENING:-1], tokens[-1]
    size = PIECE - OPENING - 1
    starts = [*range(0, len(body) - size, size - OVERLAP), len(body) - size]
    return [[*opening, *body[start : start + size], closing] for start in starts]
