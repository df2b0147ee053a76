"""Finds the safeguards that a contract gives for a term. In doubt, a safeguard belongs to something else."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from claudette.analysis.outline import Outline
from claudette.analysis.report import Report
from claudette.analysis.scope import ScopeStatements, topics_of
from claudette.reading.document import Span
from memnet.slots import safeguard_key
from rationales import SAFEGUARDS, category_named
from rationales.catalogue import UNDERCUT, is_general

REACH = 12  # clauses on either side, within a section
ANTECEDENT = 3  # how far back a sentence that names no topic may find one
MAX_LINKS = 3
MAX_REFERENCES = 200  # that are followed, since each may reach the whole contract


class Surroundings:
    """What one report's clauses say about each other's terms, from the cues that they carry."""

    def __init__(self, report: Report) -> None:
        self.outline, self._clauses = Outline(report), report.clauses
        self.scope = ScopeStatements(self.outline)
        self._giving: dict[str, list[int]] = defaultdict(list)
        for position, clause in enumerate(self._clauses):
            for cue in clause.cues:
                if cue[0] == "+" and not clause.heading:
                    self._giving[cue[1:]].append(position)
        givers = sorted({position for positions in self._giving.values() for position in positions})
        references = ((at, part) for at in givers for part in self._parts_meant_by(at))
        self._references = list(islice(references, MAX_REFERENCES))

    def given(self, term: Sequence[int], category: str, wanted: Collection[str]) -> dict[str, int]:
        """The clause that gives each safeguard. `term` is one clause, or the items of one list."""
        found = {
            safeguard: next(self._givers(term, category, safeguard), None)
            for safeguard in dict.fromkeys([*wanted, UNDERCUT])
            if safeguard in self._giving
        }
        return {safeguard: position for safeguard, position in found.items() if position is not None}

    def of(self, position: int, category: str) -> tuple[int, ...]:
        """The other clauses that qualify a term of this kind here, in reading order."""
        given = self.given([position], category, relevant_safeguards(category))
        given.pop(UNDERCUT, None)
        found = dict.fromkeys([self.scope.statement_on(position, category), *given.values()])
        return tuple(sorted([at for at in found if at is not None and at != position][:MAX_LINKS]))

    def spans(self, position: int, category: str) -> list[Span]:
        """A clause that opens a list comes with its items."""
        return [
            (self._clauses[at].start, self._clauses[self.outline.with_items(at)[-1]].end)
            for at in self.of(position, category)
        ]

    def _givers(self, term: Sequence[int], category: str, safeguard: str) -> Iterator[int]:
        """Best first."""
        outline, first, reach = self.outline, term[0], SAFEGUARDS[safeguard].reach
        own, section = [*term, *outline.lead_ins(first)], outline.sections[first]
        last = outline.last_of_list(term[-1])
        if reach == "term":
            # One open-ended item spoils a list of good reasons.
            nearby = [first] if all(safeguard_key(safeguard) in self._clauses[at].cues for at in term) else []
            nearby += [at for at in (last + 1, last + 2) if at in section]
        else:
            around = range(max(section.start, first - REACH), min(section.stop, last + REACH + 1))
            nearby = [*own, *sorted(around, key=lambda at: abs(at - last - 0.4))]
        for at in nearby:
            if self._gives(at, safeguard, category) and (
                at in own or self._is_about(at, category, {*own, last})
            ):
                yield at
        further = (
            self._anywhere(first, safeguard)
            if reach == "contract"
            else self._linked(first, category, safeguard)
        )
        yield from (at for at in further if self._gives(at, safeguard, category))

    def _anywhere(self, position: int, safeguard: str) -> list[int]:
        giving = self._giving[safeguard]
        middle = bisect_left(giving, position)
        return sorted(
            giving[max(0, middle - MAX_LINKS) : middle + MAX_LINKS], key=lambda at: abs(at - position)
        )

    def _linked(self, position: int, category: str, safeguard: str) -> list[int]:
        """In a part that the term names, or in a sentence that names the term's part."""
        giving, linked = self._giving[safeguard], []
        for part in self.outline.named_by(position) or ():
            start = bisect_left(giving, part.start)
            linked += [at for at in giving[start : start + MAX_LINKS] if at in part]
        linked += [at for at, part in self._references if position in part]
        return [
            at for at in linked if self._topics(at) <= _related(category) and not self._is_term(at, category)
        ]

    def _parts_meant_by(self, position: int) -> list[range]:
        """Those that it names or, failing that, those that the sentences just before it name."""
        earlier = range(position, max(position - ANTECEDENT, self.outline.sections[position].start - 1), -1)
        return next((parts for at in earlier if (parts := self.outline.named_by(at)) is not None), [])

    def _gives(self, position: int, safeguard: str, category: str) -> bool:
        if safeguard_key(safeguard) not in self._clauses[position].cues or self._clauses[position].heading:
            return False
        here_and_next = [at for at in (position, position + 1) if at in self.outline.sections[position]]
        costs = {finding.category for at in here_and_next for finding in self._clauses[at].findings}
        for_others = self.scope.statement_on(position, category) is not None
        return not for_others and not costs.intersection(SAFEGUARDS[safeguard].defeated_by)

    def _is_about(self, position: int, category: str, term: set[int]) -> bool:
        if self._is_term(position, category):
            return False
        if category in (topics := self._topics(position)):
            return True
        if not topics <= _related(category):
            return False
        # It names no topic, or only the wider one, so it carries on from the last clause that did.
        earlier = range(position - 1, max(position - 1 - ANTECEDENT, -1), -1)
        topical = (
            at for at in earlier if at in term or self._clauses[at].findings or self._topics(at) - topics
        )
        antecedent = next(topical, None)
        if antecedent is None or antecedent in term:
            return antecedent is not None
        return category in self._topics(antecedent) and not self._is_term(antecedent, category)

    def _is_term(self, position: int, category: str) -> bool:
        """Another term of the kind keeps its own safeguards. One with no narrow ground is procedure."""
        findings = self._clauses[position].findings
        return any(f.category == category and not is_general(f.rationales[0].id, category) for f in findings)

    def _topics(self, position: int) -> set[str]:
        clause = self._clauses[position]
        return topics_of(clause) | {finding.category for finding in clause.findings}


def relevant_safeguards(category_id: str) -> list[str]:
    category = category_named(category_id)
    needs = (*category.needs, *(needed for ground in category.grounds for needed in ground.needs))
    return list(dict.fromkeys([*(safeguard for needed in needs for safeguard in needed), *category.eased_by]))


def _related(category: str) -> set[str]:
    return {category, category_named(category).part_of}
