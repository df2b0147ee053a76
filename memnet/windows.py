"""Cuts clauses into the stretches that the encoder reads."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from tokenizers import Tokenizer

WINDOW = 192
# A longer clause is read in pieces. It names its subject and verb first, so each repeats the opening.
PIECE = 112
OPENING = 24
# A long clause is also read in short glances, or the rest of it would drown a few unfair words.
LONG_IN_ENGLISH = 128
GLANCE = 48
OVERLAP = 22
# For the same reason, each short statement of a compound sentence is also read alone.
COMPOUND_FROM = 150  # characters
SHORTEST_STATEMENT = 30
_JOINT = re.compile(
    r"; |,? (?:and|but) (?=(?:that )?(?:we|you|x) )"
    r"|, (?:and|but|however,?) (?=(?:[^ ,]+ +){1,7}(?:may|shall|will|must|can|is|are|reserves?|agrees?)\b)"
    r"|,? (?:und|aber) (?=(?:wir|x) )",
    re.IGNORECASE,
)

T = TypeVar("T")


def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # "[SEP]" in a contract is text.
    tokenizer.encode_special_tokens = True
    return tokenizer


def stretches(text: str) -> list[tuple[int, int]]:
    """The span of the whole masked text, then those of the statements that the rest of it could drown."""
    joints = list(_JOINT.finditer(text)) if len(text) >= COMPOUND_FROM else []
    starts, ends = [0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(text)]
    statements = zip(starts, ends, strict=True)
    return [(0, len(text)), *((a, b) for a, b in statements if SHORTEST_STATEMENT < b - a < 0.6 * len(text))]


def windows(tokens: Sequence[T], long: int = WINDOW) -> list[list[T]]:
    """Covers every token. `tokens` starts and ends with the encoder's markers, and so does each window."""
    parts = [list(tokens)] if len(tokens) <= WINDOW else _pieces(tokens, OPENING, PIECE)
    return parts + _pieces(tokens, 1, GLANCE) if len(tokens) > long else parts


def _pieces(tokens: Sequence[T], repeated: int, length: int) -> list[list[T]]:
    opening, body, closing = tokens[:repeated], tokens[repeated:-1], tokens[-1]
    size = length - repeated - 1
    starts = [*range(0, len(body) - size, size - OVERLAP), len(body) - size]
    return [[*opening, *body[start : start + size], closing] for start in starts]
