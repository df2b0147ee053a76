"""A report's clauses as the network reads them."""

from collections.abc import Iterable, Iterator

from claudette.analysis.report import Clause, Report
from claudette.reading.markers import without_markers
from memnet.passage import Passage

MAX_LEAD_INS = 3
# Every item of a list repeats its lead-in, so an endless one would make the work quadratic.
MAX_LEAD_IN_CHARACTERS = 600


def passages_of(report: Report, clauses: Iterable[Clause], provider: str | None) -> Iterator[Passage]:
    """Each passage's text is the end of its clause's: the list number is left off."""
    parents = {(clause.start, clause.end): clause.lead_in for clause in report.clauses if clause.lead_in}
    for clause in clauses:
        lead_ins: list[str] = []
        span = clause.lead_in
        while span and len(lead_ins) < MAX_LEAD_INS:
            start, end = span
            lead_ins.insert(0, without_markers(report.text[max(start, end - MAX_LEAD_IN_CHARACTERS) : end]))
            span = parents.get(span)
        yield Passage(without_markers(clause.text) or clause.text, " ".join(lead_ins), provider)
