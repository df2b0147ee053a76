"""What a person says of a clause, what they may say, and what several people's words come to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import msgspec
from django.utils.translation import gettext as _

from claudette.accounts.models import Workspace
from claudette.documents.configuration import current_draft, draft_of
from claudette.documents.models import Document
from rationales import Category, Rationale

FAIR = "fair"
RationaleIds = tuple[Annotated[str, msgspec.Meta(pattern=r"^[\w.-]{1,80}$")], ...]


class AnswerError(ValueError):
    """The message says what is wrong."""


class Label(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    level: Literal[2, 3]
    rationales: RationaleIds = ()  # none: no rationale fits

    @property
    def decision(self) -> str:
        return str(self.level)


class Aside(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """It is a term of this kind, but it does not count."""

    reason: Literal["safeguarded", "out_of_scope"]
    rationales: RationaleIds = ()

    @property
    def decision(self) -> str:
        return self.reason


Mark = Label | Aside
# What each decision on a form or in a spreadsheet makes, before it is given its rationales.
MARKS = {each.decision: each for each in (Label(2), Label(3), Aside("safeguarded"), Aside("out_of_scope"))}


def mark(decision: str, rationales: Sequence[str]) -> Mark:
    return msgspec.structs.replace(MARKS[decision], rationales=tuple(dict.fromkeys(rationales)))


@dataclass(frozen=True)
class Answer:
    """A category in none of the fields was not asked about, perhaps because it did not exist yet."""

    unfair: dict[str, Label] = field(default_factory=dict)
    fair: tuple[str, ...] = ()
    set_aside: dict[str, Aside] = field(default_factory=dict)

    @classmethod
    def complete(cls, marks: Mapping[str, Mark], covered: Collection[str] = ()) -> "Answer":
        return cls(
            {category: each for category, each in marks.items() if isinstance(each, Label)},
            tuple(sorted(set(covered) - marks.keys())),
            {category: each for category, each in marks.items() if isinstance(each, Aside)},
        )

    @classmethod
    def load(cls, stored: Any) -> "Answer":
        return msgspec.convert(stored, cls)

    def dump(self) -> Any:
        return msgspec.to_builtins(self)

    @property
    def marks(self) -> dict[str, Mark]:
        """Sorted, since PostgreSQL keeps JSON keys in an order of its own."""
        return dict(sorted((self.unfair | self.set_aside).items()))

    @property
    def decisions(self) -> dict[str, str]:
        """Of every category that it covers."""
        return dict.fromkeys(self.fair, FAIR) | {name: each.decision for name, each in self.marks.items()}


def agree(answers: Sequence[Answer]) -> bool:
    """People may give different reasons for the same decision."""
    decisions = {pair for answer in answers for pair in answer.decisions.items()}
    return len(decisions) == len(dict(decisions))


def merge(answers: Sequence[Answer]) -> Answer:
    """Answers that agree, as one with all their reasons."""
    marks: dict[str, Mark] = {}
    for answer in answers:
        for category, each in answer.marks.items():
            marks[category] = mark(each.decision, marks.get(category, each).rationales + each.rationales)
    return Answer.complete(marks, {category for answer in answers for category in answer.fair})


@dataclass(frozen=True)
class AnswerTerms:
    """The categories and rationales that an answer may name."""

    categories: dict[str, Category]
    memory: dict[str, Rationale]

    @classmethod
    def today(cls, workspace: Workspace) -> "AnswerTerms":
        draft = current_draft(workspace)
        return cls(draft.categories(), draft.memory())

    def about(self, document: Document | None) -> "AnswerTerms":
        """With those that the document's report was made with, in the wording that they had."""
        if document is None or document.current is None:
            return self
        then = draft_of(document.current.configuration)
        return AnswerTerms(self.categories | then.categories(), self.memory | then.memory())

    def check(self, answer: Answer, retired_too: bool = False) -> None:
        for category, each in answer.marks.items():
            if category not in self.categories:
                raise AnswerError(_("There is no category “%(category)s”.") % {"category": category[:60]})
            for key in each.rationales:
                known = self.memory.get(key)
                if not (known.category == category if known else retired_too and key not in self.categories):
                    message = _("The category %(category)s has no rationale “%(rationale)s”.")
                    raise AnswerError(message % {"category": category, "rationale": key[:80]})
