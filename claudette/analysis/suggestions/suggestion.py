"""How a flagged passage should read, and what is left for a person to settle."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from claudette.analysis.report import Finding
from claudette.analysis.suggestions.changes import Rewording
from claudette.reading.document import Span
from claudette.translation import gettext_noop, translator

BLANK = re.compile(r"\[[^\[\]]+\]")


class Caution(StrEnum):
    """What a suggestion cannot settle by itself."""

    NO_WORDING = gettext_noop("There is no model wording for part of this. Reword it yourself.")
    DOUBTFUL = gettext_noop("This does not read like a term of that kind. Check the finding first.")
    SAYS_MORE = gettext_noop(
        "The deleted words may also state a harmless right or duty that could not be separated. "
        "Put back what you need."
    )
    DEFINES = gettext_noop("The deleted words define a name that the contract may still need.")
    PERIOD = gettext_noop("The passage names a number of its own. Make the blanks agree with it.")
    SPLIT = gettext_noop("Part of the sentence is kept. Check that it still means the same on its own.")
    LIST_KEPT = gettext_noop("The list is kept. Reword its opening words to match the added sentence.")
    ELSEWHERE = gettext_noop("This relies on wording that another suggestion adds.")
    UNDERCUT = gettext_noop("Another sentence takes a safeguard back. Delete that one too.")
    PROCEDURE = gettext_noop("Other sentences of this section build on this one. Delete or adapt them too.")


@dataclass(slots=True)
class Suggestion:
    span: Span  # a clause without its number, or a lead-in with its list
    positions: range  # of its clauses
    findings: list[tuple[int, Finding]]  # each with its clause's position
    text: str = ""  # how the passage should read; empty if it should go
    alone: str = ""  # fair wording in its place that leans on nothing else
    cautions: list[Caution] = field(default_factory=list)
    by_house: bool = False
    kept: list[str] = field(default_factory=list)  # the categories whose terms stay, and gain safeguards

    @property
    def edit(self) -> Rewording:
        return Rewording(self.span, self.text)


def deleted_note(language: str) -> str:
    """What stands in a contract where a numbered paragraph or a whole section was."""
    return translator(language).gettext("(Deleted.)")
