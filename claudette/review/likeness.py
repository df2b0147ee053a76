"""How alike two clauses are in wording. It needs no model, so it works in any process and language."""

import re
from collections.abc import Sequence
from hashlib import blake2b
from itertools import pairwise
from math import hypot

import numpy as np

BITS = 512
STEM = 6  # letters; enough to join most inflected forms
_COSINES = np.cos(np.arange(BITS + 1) * np.pi / BITS)


def features(text: str) -> dict[str, float]:
    """Stems and their pairs. Long words weigh more, because in every language they are the rarer ones."""
    stems = [word[:STEM] for word in re.findall(r"\w+", text.casefold())] or [text[:STEM] or " "]
    pairs = {f"{first} {second}": (len(first) + len(second)) / 3 for first, second in pairwise(stems)}
    return {stem: float(len(stem)) for stem in stems} | pairs


def cosine(first: dict[str, float], second: dict[str, float]) -> float:
    shared = sum(first[feature] * second[feature] for feature in first.keys() & second.keys())
    return shared / hypot(*first.values()) / hypot(*second.values())


def sketch(text: str) -> bytes:
    """A SimHash: the share of bits in which two differ is the angle between their texts."""
    weights = features(text)
    digests = b"".join(blake2b(feature.encode(), digest_size=BITS // 8).digest() for feature in weights)
    bits = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, BITS)
    votes = np.fromiter(weights.values(), np.float32)
    return np.packbits(np.einsum("f,fb->b", votes, bits) > votes.sum() / 2).tobytes()


def stack(sketches: Sequence[bytes | memoryview]) -> np.ndarray:
    return np.frombuffer(b"".join(sketches), np.uint64).reshape(-1, BITS // 64)


def similarities(one: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Estimated cosines between one row of a stack and all the rows of another."""
    return _COSINES[_differing_bits(one, others)]


def nearest(sketches: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each sketch, its similarity to the most alike of the others, and which row that is."""
    likeness, rows = np.zeros(len(sketches)), np.zeros(len(sketches), int)
    others = np.asfortranarray(others)  # several times quicker to compare
    for number, one in enumerate(sketches if len(others) else ()):
        differing = _differing_bits(one, others)
        rows[number] = differing.argmin()
        likeness[number] = _COSINES[differing[rows[number]]]
    return likeness, rows


def _differing_bits(one: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.bitwise_count(others ^ one).sum(axis=1, dtype=np.uint16)
