"""The report for a terminal: a summary, then each finding and why."""

from collections import Counter
from collections.abc import Iterable, Iterator

from claudette.analysis.exports.account import Account, Options, disclaimer, names
from claudette.analysis.exports.characters import printable
from claudette.analysis.exports.console import BOLD, DIM, LEVEL_STYLES, RED, UNDERLINED, YELLOW, Console
from claudette.analysis.exports.presenting import ShownFinding
from claudette.translation import Translator


def write(accounts: Iterable[Account], options: Options) -> Iterator[bytes]:
    console = Console(options.colour, options.width)
    statuses: Counter[str] = Counter()
    levels: Counter[int] = Counter()
    for account in accounts:
        statuses[account.report.status] += 1
        levels += account.levels
        yield "".join(_document(console, account)).encode()
    ending = _totals(console, options.words, statuses, levels) if statuses.total() > 1 else ""
    yield (ending + console.line(disclaimer(options.words), DIM)).encode()


def _document(console: Console, account: Account) -> Iterator[str]:
    yield console.heading(account.title, "═")
    facts = account.fact_line if account.headline else ""
    opening = [(account.warning, RED), (account.headline, BOLD), (account.gap, YELLOW), (facts, DIM)]
    yield "".join(console.line(text, style) for text, style in opening if text) + "\n"
    if account.sections:
        yield from _summary(console, account)
    for heading, tallies in account.sections:
        yield console.heading(heading)
        for tally in tallies:
            yield console.line(tally.category.name, BOLD)
            yield "".join(_finding(console, each, each.level_name) for each in tally.findings)
    for heading, findings in account.appendices:
        yield console.heading(heading) + "".join(_finding(console, each, each.title) for each in findings)
    if account.checked:
        yield console.heading(account.words.gettext("What was checked"))
        for heading, categories in account.checked:
            yield console.wrap([(f"{heading}: ", ""), (names(categories), DIM)], "    ", "  ")
        yield "\n"


def _summary(console: Console, account: Account) -> Iterator[str]:
    """The counts stand first, since names differ in length from language to language."""
    yield console.wrap([(f"▲ {account.level_names[3]} · ● {account.level_names[2]}", DIM)], "  ")
    for heading, tallies in account.sections:
        yield console.line(heading, BOLD, "  ")
        for tally in tallies:
            cells = (
                console.paint(f"{f'{sign}{count}' if count else '·':>5}", LEVEL_STYLES[count and level])
                for sign, level, count in (("▲", 3, tally.clearly), ("●", 2, tally.potentially))
            )
            yield f"  {''.join(cells)}  {printable(tally.category.name)}\n"
    yield "\n"


def _finding(console: Console, shown: ShownFinding, title: str) -> str:
    details = "".join(f" · {each}" for each in (shown.details, shown.place) if each)
    number = f"{shown.number:>2}. " if shown.number else "    "
    quote = [(text, UNDERLINED if matched else "") for text, matched in shown.quote]
    notes = shown.notes
    del notes[2 : len(shown.reasons)]  # two reasons are enough on a terminal
    return "".join(
        [
            console.wrap([(title, LEVEL_STYLES[shown.level]), (details, DIM)], "    ", number),
            console.wrap([(f"{shown.lead_in} … " if shown.lead_in else "", DIM), *quote], "    │ "),
            *(console.labelled(label, words) for label, words in (*notes, shown.law_note) if words),
            "\n",
        ]
    )


def _totals(console: Console, words: Translator, statuses: Counter[str], levels: Counter[int]) -> str:
    _ = words.gettext
    counts = {"count": statuses.total(), "clearly": levels[3], "potentially": levels[2]}
    found = _(
        "%(count)s documents: %(clearly)s clearly unfair and %(potentially)s potentially unfair findings."
    )
    gaps = {"failed": _("%(count)d not analysed."), "partial": _("%(count)d incomplete.")}
    unread = "".join(
        f" {told % {'count': statuses[status]}}" for status, told in gaps.items() if statuses[status]
    )
    return console.wrap(
        [(found % {name: words.number(n) for name, n in counts.items()}, BOLD), (unread, RED)]
    )
