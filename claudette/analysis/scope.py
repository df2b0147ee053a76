"""Finds the terms that a contract itself says do not bind a consumer in the EU."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile

from claudette.analysis.outline import Outline
from claudette.analysis.report import Clause, Report

EXEMPTION = "!exemption"  # spares the EU other parts of the contract, and never the part where it stands
MAX_STATEMENTS = 200  # that are followed, since each may reach the whole contract
LOOK_BACK = 12  # clauses; how far "the above" is taken to stretch
OPENING = 2  # clauses after its heading in which a statement is about the whole section


def topics_of(clause: Clause) -> set[str]:
    return {cue[1:] for cue in clause.cues if cue[0] == "@"}


def addressed_to_the_eu(report: Report) -> Iterator[tuple[Clause, Clause]]:
    """The first clauses under each heading for consumers in the EU, with that heading."""
    for position, heading in enumerate(report.clauses):
        if heading.heading and "!eu" in heading.cues:
            under = takewhile(
                lambda clause: not clause.heading, report.clauses[position + 1 : position + LOOK_BACK]
            )
            yield from ((heading, clause) for clause in under)


class ScopeStatements:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._clauses = outline, outline.clauses
        # position -> (the statement that reaches it, the categories that it is limited to, if any)
        self._reached: dict[int, list[tuple[int, set[str]]]] = defaultdict(list)
        statements = [
            i for i, clause in enumerate(self._clauses) if any(cue[0] == "!" for cue in clause.cues)
        ]
        for statement in [i for i in statements if self._is_not_for_eu(i)][:MAX_STATEMENTS]:
            positions, topics = self._reach(statement)
            for position in filter(self._is_not_for_eu, positions):
                self._reached[position].append((statement, topics))

    def statement_on(self, position: int, category: str) -> int | None:
        """The nearest clause that takes a term of this kind, standing here, out of scope."""
        fitting = (at for at, topics in self._reached.get(position, ()) if not topics or category in topics)
        return min(fitting, key=lambda at: abs(at - position), default=None)

    def _is_not_for_eu(self, position: int) -> bool:
        return "!eu" not in self._clauses[position].cues

    def _reach(self, at: int) -> tuple[Iterable[int], set[str]]:
        outline, clause = self._outline, self._clauses[at]
        topics, section = topics_of(clause), outline.sections[at]
        if "!all" in clause.cues:
            # A contract that also addresses consumers in the EU has several parts, and we cannot tell which.
            everything = range(len(self._clauses))
            return everything if all(map(self._is_not_for_eu, everything)) else (), set()
        if clause.heading:
            under = outline.under(at)
            is_title = at == 0 and len(under) > 4 * LOOK_BACK
            return () if is_title or "!section" not in clause.cues else self._onwards(under), set()
        if "!own" in clause.cues:
            return outline.with_items(at), set()
        if (named := outline.named_by(at)) is not None:
            return [position for part in named for position in self._onwards(part)], topics
        if EXEMPTION in clause.cues:
            return [at for at in range(len(self._clauses)) if topics and at not in section], topics
        if "!above" in clause.cues:
            earliest = section.start if topics else outline.paragraphs[max(at - 1, section.start)].start
            return range(max(earliest, at - LOOK_BACK), at), topics
        if at in outline.items:
            return outline.with_items(at), set()
        if topics and not any(f.category in topics for i in section for f in self._clauses[i].findings):
            return range(len(self._clauses)), topics
        if self._clauses[section.start].heading and at - section.start <= OPENING:
            return self._onwards(outline.under(section.start)), set()
        return self._onwards(section if topics else range(at, min(section.stop, at + 2 * LOOK_BACK))), topics

    def _onwards(self, positions: range) -> Iterable[int]:
        """Until the contract turns to the EU again."""
        return takewhile(self._is_not_for_eu, positions)
