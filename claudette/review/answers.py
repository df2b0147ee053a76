"""What a person says of a clause, and what several people's words come to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec

from rationales import Rationale


class AnswerError(ValueError):
    """The message says what is wrong."""


class Label(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    level: int
    rationales: tuple[
        Annotated[str, msgspec.Meta(pattern=r"^[\w.-]{1,80}$")], ...
    ] = ()  # none: no rationale fits


@dataclass(frozen=True)
class Answer:
    """A category in neither field was not asked about, perhaps because it did not exist yet."""

    unfair: dict[str, Label] = field(default_factory=dict)
    fair: tuple[str, ...] = ()

    @classmethod
    def complete(cls, unfair: dict[str, Label], categories: Collection[str]) -> "Answer":
        return cls(unfair, tuple(sorted(category for category in categories if category not in unfair)))

    @classmethod
    def load(cls, stored: Any) -> "Answer":
        return msgspec.convert(stored, cls)

    def dump(self) -> Any:
        return msgspec.to_builtins(self)

    @property
    def levels(self) -> dict[str, int]:
        """Of every category that was asked about; 1 is fair."""
        return dict.fromkeys(self.fair, 1) | {name: label.level for name, label in self.unfair.items()}

    def agrees_with(self, other: "Answer") -> bool:
        """People may give different reasons for the same decision."""
        theirs = other.levels
        return all(theirs.get(category, level) == level for category, level in self.levels.items())

    def check(
        self, categories: Collection[str], memory: Mapping[str, Rationale], retired_too: bool = False
    ) -> None:
        for category, label in self.unfair.items():
            if category not in categories:
                raise AnswerError(f"There is no category “{category[:60]}”.")
            if label.level not in (2, 3):
                raise AnswerError("The level must be 2 (potentially unfair) or 3 (clearly unfair).")
            for key in label.rationales:
                if not (memory[key].category == category if key in memory else retired_too):
                    raise AnswerError(f"The category {category} has no rationale “{key[:80]}”.")


def merge(answers: Sequence[Answer]) -> Answer:
    """Answers that agree, as one with all their reasons."""
    unfair: dict[str, Label] = {}
    for answer in answers:
        for category, label in answer.unfair.items():
            earlier = unfair.get(category, label).rationales
            unfair[category] = Label(label.level, tuple(dict.fromkeys((*earlier, *label.rationales))))
    return Answer.complete(unfair, {category for answer in answers for category in answer.fair})
