"""Markdown tables."""

from collections.abc import Iterable, Sequence


def figure(value: object) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.3f}".removeprefix("0") if isinstance(value, float) else str(value)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(figure, line))} |" for line in lines)
