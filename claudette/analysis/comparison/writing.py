"""A comparison as text, JSON or a page."""

from collections.abc import Iterator

from claudette.analysis.comparison.changes import Comparison
from claudette.analysis.comparison.telling import Row, Telling
from claudette.analysis.exports.console import BOLD, DIM, GREEN, LEVEL_STYLES, RED, Console
from rationales import DISCLAIMER


def write(format: str, comparison: Comparison, *, colour: bool = False, width: int = 100) -> bytes:
    if format == "json":
        return comparison.to_json() + b"\n"
    if format == "html":
        from claudette.analysis.exports.as_html import render

        return b"".join(render("comparison.html", comparison=comparison, telling=Telling(comparison)))
    return "".join(_text(Console(colour, width), Telling(comparison))).encode()


def _text(console: Console, telling: Telling) -> Iterator[str]:
    comparison = telling.comparison
    yield console.line(f"{comparison.old.source} → {comparison.new.source}", BOLD)
    yield console.line("═" * console.width, DIM)
    lines = [
        (telling.warning, RED),
        *((notice, "") for notice in comparison.notices),
        (telling.headline, BOLD),
    ]
    yield "".join(console.line(text, style) for text, style in lines if text) + "\n"
    for title, rows in telling.parts:
        yield console.line(title, BOLD) + console.line("─" * console.width, DIM)
        for row in rows:
            yield from _row(console, row)
    yield console.line(DISCLAIMER, DIM)


def _row(console: Console, row: Row) -> Iterator[str]:
    yield console.wrap([(row.change.kind.capitalize(), BOLD), (f" · {row.place}" if row.place else "", DIM)])
    for label in row.labels:
        yield console.line(label.text, LEVEL_STYLES[label.level] if label.level else GREEN, "  ")
    for side, sign, style, brackets in ((row.old, "-", RED, "[-{}-]"), (row.new, "+", GREEN, "{{+{}+}}")):
        if side:
            # Without colour, the words that differ are bracketed as `git diff --word-diff` does.
            mark = "{}" if console.colour or row.change.kind != "changed" else brackets
            runs = [(mark.format(text), style) if differs else (text, "") for text, differs in side.pieces]
            yield console.wrap([(f"{side.lead_in} … " if side.lead_in else "", DIM), *runs], f"  {sign} ")
    yield "".join(console.line(f"Why: {label.why}", DIM, "  ") for label in row.labels if label.why) + "\n"
