"""The report for a terminal: a summary, then each finding and why."""

from collections import Counter
from collections.abc import Iterable, Iterator

from claudette.analysis.exports.account import Account, Entry, Options
from claudette.analysis.exports.characters import counted, printable
from claudette.analysis.exports.console import BOLD, DIM, LEVEL_STYLES, RED, UNDERLINED, Console
from claudette.analysis.report import Report
from rationales import DISCLAIMER


def write(reports: Iterable[Report], options: Options) -> Iterator[bytes]:
    console = Console(options.colour, options.width)
    statuses: Counter[str] = Counter()
    levels: Counter[int] = Counter()
    for report in reports:
        account = Account(report, options)
        statuses[report.status] += 1
        levels += account.levels
        yield "".join(_document(console, account)).encode()
    ending = _totals(console, statuses, levels) if statuses.total() > 1 else ""
    yield (ending + console.line(DISCLAIMER, DIM)).encode()


def _document(console: Console, account: Account) -> Iterator[str]:
    yield console.line(account.title, BOLD) + console.line("═" * console.width, DIM)
    if account.warning:
        yield console.line(account.warning, RED)
    if account.headline:
        yield console.line(account.headline, BOLD)
        yield console.line(" · ".join(f"{label}: {value}" for label, value in account.facts), DIM)
    yield "\n"
    if account.groups:
        yield from _summary(console, account)
    for group in account.groups:
        yield console.line(group.category.name, BOLD)
        if laws := "; ".join(law.label for law in group.category.legal_basis):
            yield console.line(f"Legal basis: {laws}", DIM)
        yield console.line("─" * console.width, DIM)
        for entry in group.entries:
            yield from _finding(console, entry)
    if account.removed:
        yield console.line("Removed by rules", BOLD) + console.line("─" * console.width, DIM)
    for entry in account.removed:
        yield console.line(entry.category.name, margin="    ") + console.line(
            entry.clause.text, margin="    │ "
        )
        yield "".join(console.labelled(*note) for note in entry.notes) + "\n"


def _summary(console: Console, account: Account) -> Iterator[str]:
    names = [printable(group.category.name) for group in account.groups]
    width = max(map(len, names))
    yield console.paint(f"  {'':{width}}  {'clearly':>7}  {'potentially':>11}", DIM) + "\n"
    for name, group in zip(names, account.groups, strict=True):
        cells = (
            console.paint(f"{group.count(level) or '·':>{size}}", LEVEL_STYLES[group.count(level) and level])
            for level, size in ((3, 7), (2, 11))
        )
        yield f"  {name:{width}}  {'  '.join(cells)}\n"
    yield "\n"


def _finding(console: Console, entry: Entry) -> Iterator[str]:
    details = filter(None, [entry.origin, entry.place])
    heading = [(entry.level_name, LEVEL_STYLES[entry.level]), ("".join(f" · {d}" for d in details), DIM)]
    yield console.wrap(heading, "    ", f"{entry.number:>2}. ")
    quote = [(text, UNDERLINED if matched else "") for text, matched in entry.quote]
    yield console.wrap([(f"{entry.lead_in} … " if entry.lead_in else "", DIM), *quote], "    │ ")
    yield "".join(console.labelled(*reason) for reason in entry.reasons[:2])
    if entry.matching_words:
        yield console.labelled("Matched", f"“{entry.matching_words}”")
    yield "".join(console.labelled(*note) for note in entry.notes) + "\n"


def _totals(console: Console, statuses: Counter[str], levels: Counter[int]) -> str:
    documents = counted(statuses.total(), "document")
    found = f"{documents}: {levels[3]:,} clearly unfair and {levels[2]:,} potentially unfair findings."
    gaps = (("failed", "not analysed"), ("partial", "incomplete"))
    unread = "".join(f" {statuses[status]:,} {words}." for status, words in gaps if statuses[status])
    return console.wrap([(found, BOLD), (unread, RED)])
