"""A comparison as text, JSON or a page."""

from collections.abc import Iterator

from claudette.analysis.comparison.changes import Comparison
from claudette.analysis.comparison.telling import ShownChange, Telling
from claudette.analysis.exports.account import disclaimer
from claudette.analysis.exports.console import BOLD, DIM, GREEN, LEVEL_STYLES, RED, Console


def write(
    format: str, comparison: Comparison, *, language: str = "en", colour: bool = False, width: int = 100
) -> bytes:
    if format == "json":
        return comparison.to_json() + b"\n"
    telling = Telling(comparison, language)
    if format == "html":
        from claudette.analysis.exports.as_html import render

        return b"".join(render("comparison.html", telling.words, comparison=comparison, telling=telling))
    return "".join(_text(Console(colour, width), telling)).encode()


def _text(console: Console, telling: Telling) -> Iterator[str]:
    comparison = telling.comparison
    yield console.heading(f"{comparison.old.source} → {comparison.new.source}", "═")
    lines = [
        (telling.warning, RED),
        *((notice, "") for notice in telling.notices),
        (telling.headline, BOLD),
    ]
    yield "".join(console.line(text, style) for text, style in lines if text) + "\n"
    for title, rows in telling.parts:
        yield console.heading(title)
        for row in rows:
            yield from _row(console, row)
    yield console.line(disclaimer(telling.words), DIM)


def _row(console: Console, row: ShownChange) -> Iterator[str]:
    yield console.wrap([(row.title, BOLD), (f" · {row.place}" if row.place else "", DIM)])
    for remark in row.remarks:
        yield console.line(remark.text, LEVEL_STYLES[remark.level] if remark.level else GREEN, "  ")
        yield console.line(remark.why, DIM, "    ") if remark.why else ""
    for side, sign, style, brackets in ((row.old, "-", RED, "[-{}-]"), (row.new, "+", GREEN, "{{+{}+}}")):
        if side:
            # Without colour, the words that differ are bracketed as `git diff --word-diff` does.
            mark = "{}" if console.colour or row.change.kind != "changed" else brackets
            runs = [(mark.format(text), style) if differs else (text, "") for text, differs in side.pieces]
            yield console.wrap([(f"{side.lead_in} … " if side.lead_in else "", DIM), *runs], f"  {sign} ")
    yield "\n"
