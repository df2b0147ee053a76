from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django import forms
from django.http import QueryDict

from claudette.review.answers import Answer, AnswerError, Label
from claudette.review.models import Judgement, Plan
from claudette.review.vocabulary import Vocabulary


@dataclass(frozen=True)
class Step:
    """What the console's form sent."""

    token: UUID
    answer: Answer | None  # None to skip


def number_in(data: QueryDict, name: str) -> int:
    """-1, which names no row, unless it is a number that a database can hold."""
    value = data.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 19 else -1


def read_step(data: QueryDict, vocabulary: Vocabulary, sides: Sequence[Judgement] = ()) -> Step:
    """`sides` are judgements that the person may simply agree with."""
    try:
        token = UUID(data.get("token", ""))
    except ValueError:
        raise AnswerError("The form is incomplete. Reload the page.") from None
    action = data.get("action")
    for side in sides:
        if action == f"side-{side.pk}":
            return Step(token, Answer.load(side.answer))
    if action not in ("accept", "reject", "skip"):
        raise AnswerError("Choose accept, reject or skip.")
    ticked = data.getlist("category") if action == "accept" else []
    answer = Answer.complete({category: _label(data, category) for category in ticked}, vocabulary.categories)
    answer.check(vocabulary.categories, vocabulary.memory)
    return Step(token, None if action == "skip" else answer)


def _label(data: QueryDict, category: str) -> Label:
    level = {"2": 2, "3": 3}.get(data.get(f"level-{category}", ""), 0)
    return Label(level, tuple(dict.fromkeys(data.getlist(f"rationale-{category}"))))


class PlanForm(forms.ModelForm):
    class Meta:
        model = Plan
        fields = ["double_percent", "audit_percent"]
        labels = {
            "double_percent": "Judged by two people (%)",
            "audit_percent": "Drawn for the audit set (%)",
        }
