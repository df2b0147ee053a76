"""A linear model over TF-IDF of hashed token n-grams.

It costs a thousandth of the encoder. It picks out the clauses worth reading, has a say in each
category's score, finds hard examples for training, and is the baseline.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

BUCKETS = 1 << 17
_ORDERS = 3


def _ngram_buckets(tokens: np.ndarray, orders: int) -> Iterator[tuple[int, np.ndarray]]:
    """For each n: n - 1, and the bucket of the n-gram that starts at each position."""
    hashes = np.zeros_like(tokens)
    for reach in range(orders):
        count = max(0, len(tokens) - reach)
        hashes = (hashes[:count] + tokens[reach:] + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
        yield reach, (hashes % np.uint64(BUCKETS)).astype(np.int64)


def ngram_counts(
    sequences: Sequence[Sequence[int]], orders: int = _ORDERS
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sparse counts as (row, bucket, count), sorted by row."""
    rows = np.repeat(np.arange(len(sequences)), [len(sequence) for sequence in sequences])
    cells = []
    for reach, buckets in _ngram_buckets(np.fromiter(chain.from_iterable(sequences), np.uint64), orders):
        first = rows[: len(buckets)]
        cells.append((first * BUCKETS + buckets)[first == rows[reach:]])
    distinct, counts = np.unique(np.concatenate(cells), return_counts=True)
    return distinct // BUCKETS, distinct % BUCKETS, counts


def tf_idf(
    sequences: Sequence[Sequence[int]], idf: np.ndarray, orders: int = _ORDERS
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows, buckets, counts = ngram_counts(sequences, orders)
    values = (1 + np.log(counts)) * idf[buckets]
    norms = np.sqrt(np.bincount(rows, values**2, len(sequences)))
    return rows, buckets, values / np.maximum(norms, 1e-9)[rows]


@dataclass
class WordModel:
    idf: np.ndarray  # (buckets,)
    weights: np.ndarray  # (columns, buckets)
    bias: np.ndarray  # (columns,)

    def margins(self, sequences: Sequence[Sequence[int]]) -> np.ndarray:
        """(sequences, columns). A row depends on its own sequence alone."""
        rows, buckets, values = tf_idf(sequences, self.idf)
        sums = [np.bincount(rows, values * column[buckets], len(sequences)) for column in self.weights]
        return np.stack(sums, axis=1) + self.bias

    def token_idf(self, sequence: Sequence[int]) -> np.ndarray:
        _, buckets = next(_ngram_buckets(np.array(sequence, np.uint64), 1))
        return self.idf[buckets].astype(np.float32)
