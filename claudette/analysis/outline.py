"""How a report's clauses hang together: paragraphs, lists, sections and numbered parts. All are positions."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import groupby

from claudette.analysis.report import Clause, Report
from claudette.reading.references import sections_named

DEEPEST_LIST = 9  # items that each open the next are taken as a new list from here
_NUMBER = re.compile(r"(?:(?:[^\W\d]{3,9}\.?|§)\s*)?(\d{1,2}(?:\.\d{1,2})*)[.):]?(?:\s|$)")


def sections_of(clauses: Sequence[Clause]) -> list[range]:
    """For each clause, the positions of its section."""
    return _runs(clause.section for clause in clauses)


def _runs(keys: Iterable[Hashable]) -> list[range]:
    runs: list[range] = []
    for _, members in groupby(keys):
        size = len(list(members))
        runs += [range(len(runs), len(runs) + size)] * size
    return runs


class Outline:
    def __init__(self, report: Report) -> None:
        self._report, self.clauses = report, report.clauses
        self.sections = sections_of(self.clauses)
        starts = [block.start for block in report.blocks]
        self._blocks = [bisect_right(starts, clause.start) - 1 for clause in self.clauses]
        self.paragraphs = _runs(self._blocks)
        positions = {clause.span: position for position, clause in enumerate(self.clauses)}
        self.lead_in: dict[int, int] = {}
        self.items: dict[int, list[int]] = defaultdict(list)
        for item, clause in enumerate(self.clauses):
            lead_in = positions.get(clause.lead_in) if clause.lead_in else None
            if lead_in is not None and len(self.lead_ins(lead_in)) < DEEPEST_LIST:
                self.lead_in[item] = lead_in
                self.items[lead_in].append(item)

    def lead_ins(self, position: int) -> list[int]:
        """Innermost first."""
        lead_in = self.lead_in.get(position)
        return [] if lead_in is None else [lead_in, *self.lead_ins(lead_in)]

    def with_items(self, position: int) -> list[int]:
        return [position, *(each for item in self.items.get(position, ()) for each in self.with_items(item))]

    def last_of_list(self, position: int) -> int:
        """Of the list that this clause opens or is in; itself, if there is none."""
        while position in self.lead_in:
            position = self.lead_in[position]
        while self.items.get(position):
            position = self.items[position][-1]
        return position

    def under(self, heading: int) -> range:
        """All that a heading stands over. A title that runs into a paragraph stands over that alone."""
        rank = self._rank(heading)
        if rank is None:
            is_section = self.sections[heading].start == heading and self.clauses[heading].section
            return self.sections[heading] if is_section else self.paragraphs[heading]
        later = self._headings[bisect_right(self._headings, heading) :]
        return range(heading, next((i for i in later if (self._rank(i) or 0) <= rank), len(self.clauses)))

    def named_by(self, position: int) -> list[range] | None:
        """The numbered parts that a clause names, if it names any. A number used twice is not followed."""
        clause = self.clauses[position]
        numbers = sections_named(clause.text, clause.language)
        return [self._parts[number] for number in numbers if number in self._parts] if numbers else None

    def _rank(self, position: int) -> int | None:
        block = self._report.blocks[self._blocks[position]] if self._report.blocks else None
        return block.depth if block and block.kind == "heading" else None

    @cached_property
    def _headings(self) -> list[int]:
        return [i for i, clause in enumerate(self.clauses) if clause.heading and self._rank(i) is not None]

    @cached_property
    def _parts(self) -> dict[str, range]:
        """12 runs until the next number outside 12. A bare "1." outside a heading is a list item."""
        numbered = []
        for position, clause in enumerate(self.clauses):
            previous_end = self.clauses[position - 1].end if position else 0
            match = _NUMBER.match(self._report.text[previous_end : clause.start + 24].lstrip())
            if match and (clause.heading or ("." in match[1] and match.start(1) == 0)):
                numbered.append((position, match[1]))
        found: dict[str, list[range]] = defaultdict(list)
        opened: list[tuple[int, str]] = []
        for position, number in [*numbered, (len(self.clauses), "")]:
            while opened and not number.startswith(f"{opened[-1][1]}."):
                start, closed = opened.pop()
                found[closed].append(range(start, position))
            opened.append((position, number))
        # The last numbered part must not swallow the unnumbered annexes after it.
        return {number: self._cut(parts[0]) for number, parts in found.items() if len(parts) == 1}

    def _cut(self, part: range) -> range:
        if part.stop < len(self.clauses):
            return part
        if self._rank(part.start) is not None:
            return self.under(part.start)
        return range(part.start, [*self._headings, part.stop][bisect_left(self._headings, part.start)])
