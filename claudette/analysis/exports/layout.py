"""The contract as blocks of clauses, for the formats that show all of it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from claudette.analysis.exports.account import Account, Entry
from claudette.analysis.exports.characters import printable
from claudette.reading.document import Block


@dataclass(frozen=True, slots=True)
class Stretch:
    """A flagged clause with its findings, or the text between two."""

    text: str
    entries: list[Entry]

    @property
    def level(self) -> int:
        return max(entry.level for entry in self.entries)


def laid_out(account: Account) -> Iterator[tuple[Block, list[Stretch]]]:
    text = account.report.text
    by_clause: dict[tuple[int, int], list[Entry]] = defaultdict(list)
    for entry in account.entries:
        by_clause[entry.clause.start, entry.clause.end].append(entry)
    waiting = sorted(by_clause, reverse=True)
    done = 0
    for block in account.report.blocks or [Block("paragraph", 0, len(text))]:
        stretches = []
        done = max(done, block.start)
        while waiting and waiting[-1][0] < block.end:
            start, end = waiting.pop()
            stretches += [Stretch(printable(text[done:start]), [])]
            stretches += [Stretch(printable(text[start:end]), by_clause[start, end])]
            done = end
        stretches.append(Stretch(printable(text[done : block.end]), []))
        if stretches := [stretch for stretch in stretches if stretch.text]:
            yield block, stretches
