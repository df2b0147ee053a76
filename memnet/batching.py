"""Groups sequences so that little work goes on padding."""

from collections.abc import Iterator, Sequence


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
