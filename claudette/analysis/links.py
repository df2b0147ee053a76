"""Links a finding to the exceptions and savings clauses that qualify it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from claudette.analysis.report import Clause, Report
from claudette.analysis.savings import Saving, wording_of
from claudette.reading.document import Span

MAX_LINKS = 3
REACH = 12  # clauses; how far "the above" or "this section" is taken to stretch
_NUMBER = re.compile(r"(?:(?:section|clause|article|§)\s*)?(\d{1,2}(?:\.\d{1,2})*)[.):]?\s", re.IGNORECASE)


def link_qualifiers(report: Report) -> None:
    """Fills each finding's `qualified_by`."""
    if report.flagged:
        qualifiers = Qualifiers(report)
        for position, clause in enumerate(report.clauses):
            for finding in clause.findings:
                finding.qualified_by = qualifiers.spans(position, finding.category)


def sections_of(clauses: Sequence[Clause]) -> list[range]:
    """For each clause, the positions of its section."""
    sections: list[range] = []
    for _, members in groupby(clause.section for clause in clauses):
        size = len(list(members))
        sections += [range(len(sections), len(sections) + size)] * size
    return sections


class Qualifiers:
    """One report's qualifying clauses, whatever its findings."""

    def __init__(self, report: Report) -> None:
        self._report, self._clauses = report, report.clauses
        self._starts = [clause.start for clause in self._clauses]
        self._savings: dict[int, Saving] = {}
        self._everywhere: dict[str, list[int]] = defaultdict(list)
        self._by_section: dict[str, list[int]] = defaultdict(list)
        languages = {clause.language for clause in self._clauses}
        cues = (at for language in languages for at in wording_of(language).cue_offsets(report.text))
        for position in sorted({bisect_right(self._starts, at) - 1 for at in cues} - {-1}):
            clause = self._clauses[position]
            if not clause.heading and (saving := wording_of(clause.language).saving(self._text_at(position))):
                self._savings[position] = saving
                for number in saving.sections:
                    self._by_section[number].append(position)
                for category in saving.topics if saving.scope == "document" else ():
                    self._everywhere[category].append(position)

    def spans(self, position: int, category: str) -> list[Span]:
        return [self._span_at(other) for other in self.of(position, category)]

    def of(self, position: int, category: str) -> tuple[int, ...]:
        """The clauses that would qualify a finding of this category here, in reading order."""
        found = [
            *self._referred_to(position),
            *self._nearby(position, category),
            *self._naming(position, category),
        ]
        if position not in self._savings or self._savings[position].scope != "document":
            everywhere = self._everywhere[category]
            at = bisect_left(everywhere, position)
            found += sorted(
                everywhere[max(0, at - MAX_LINKS) : at + MAX_LINKS], key=lambda i: abs(i - position)
            )
        return tuple(sorted([i for i in dict.fromkeys(found) if i != position][:MAX_LINKS]))

    def _span_at(self, position: int) -> Span:
        """A heading comes with its first clause, and a clause that opens a list with the items."""
        first = self._clauses[position]
        end = first.end
        for count, clause in enumerate(self._clauses[position + 1 : position + 1 + REACH]):
            if not (first.heading and count == 0) and not (
                clause.lead_in and first.start < clause.lead_in[1] <= first.end
            ):
                break
            end = clause.end
        return first.start, end

    def _text_at(self, position: int) -> str:
        return self._report.text[slice(*self._span_at(position))].replace("\n", " ")

    def _nearby(self, position: int, category: str) -> list[int]:
        found = []
        for other in range(max(0, position - REACH), min(len(self._clauses), position + REACH + 1)):
            saving = self._savings.get(other)
            if (
                not saving
                or saving.sections
                or self._clauses[other].section != self._clauses[position].section
            ):
                continue
            distance = other - position
            reaches = {"previous": distance == 1, "above": distance > 0}.get(saving.scope, True)
            if reaches and (category in saving.topics or (not saving.topics and distance == 1)):
                found.append(other)
        return sorted(found, key=lambda i: abs(i - position))

    def _referred_to(self, position: int) -> list[int]:
        """The sections that the clause makes itself subject to."""
        clause = self._clauses[position]
        numbers = wording_of(clause.language).sections_deferred_to(clause.text)
        own = self._numbers_over(position) if numbers else []
        return [
            self._openings[number] for number in numbers if number in self._openings and number not in own
        ]

    def _naming(self, position: int, category: str) -> list[int]:
        """The clauses that make an exception to this one's section by its number."""
        numbers = [n for n in self._numbers_over(position) if n in self._openings] if self._by_section else []
        naming = [other for number in numbers for other in self._by_section.get(number, ())[:MAX_LINKS]]
        return [i for i in naming if category in self._savings[i].topics or not self._savings[i].topics]

    def _numbers_over(self, position: int) -> list[str]:
        """12.3 lies in both 12.3 and 12."""
        numbered, numbers = self._numbered
        parts = numbers[at - 1].split(".") if (at := bisect_right(numbered, position)) else []
        return [".".join(parts[:depth]) for depth in range(len(parts), 0, -1)]

    @cached_property
    def _numbered(self) -> tuple[list[int], list[str]]:
        """Where each numbered part starts, and its number. A bare "1." outside a heading is a list item."""
        text, positions, numbers = self._report.text, [], []
        for position, clause in enumerate(self._clauses):
            previous_end = self._clauses[position - 1].end if position else 0
            marker = text[previous_end : clause.start + 24].lstrip()
            if (match := _NUMBER.match(marker)) and (clause.heading or "." in match[1]):
                positions.append(position)
                numbers.append(match[1])
        return positions, numbers

    @cached_property
    def _openings(self) -> dict[str, int]:
        """The first clause of each section whose number is used only once."""
        places = defaultdict(list)
        for position, number in zip(*self._numbered, strict=True):
            places[number].append(position)
        return {number: found[0] for number, found in places.items() if len(found) == 1}
