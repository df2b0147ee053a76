from django.contrib.auth.models import User
from django.db import transaction

from claudette.documents.configuration import current_draft, draft_of
from claudette.documents.models import Clause, Document, Feedback
from claudette.documents.signals import feedback_given


class FeedbackError(ValueError):
    """The message says what is wrong."""


@transaction.atomic
def give_feedback(
    document: Document, position: int, kind: str, category: str, rationale_id: str = "", *, by: User | str
) -> Feedback:
    """Stores what somebody thinks of a clause in the current report. Saying it again changes nothing."""
    clause = Clause.objects.filter(document=document, position=position).first()
    if clause is None or document.current is None:
        raise FeedbackError("The document has no such clause.")
    if kind not in Feedback.Kind.values:
        raise FeedbackError(f"The kind must be one of {', '.join(Feedback.Kind.values)}.")
    if kind == Feedback.Kind.OTHER_RATIONALE and not rationale_id:
        raise FeedbackError("Choose the rationale that fits better.")
    memory = draft_of(document.current.configuration).memory() | current_draft(document.workspace).memory()
    if category not in {rationale.category for rationale in memory.values()}:
        raise FeedbackError("There is no such category.")
    if rationale_id and (rationale_id not in memory or memory[rationale_id].category != category):
        raise FeedbackError("The category has no such rationale.")
    if kind != Feedback.Kind.MISSED and not clause.findings.filter(category=category).exists():
        raise FeedbackError("The model did not flag the clause in that category.")

    about = {"analysis": document.current, "position": position, "category": category, "author": str(by)}
    latest = Feedback.objects.filter(**about).order_by("pk").last()
    if latest and (latest.kind, latest.rationale_id) == (kind, rationale_id):
        return latest
    feedback = Feedback.objects.create(
        **about,
        workspace=document.workspace,
        document=document,
        text=clause.text,
        text_hash=clause.text_hash,
        kind=kind,
        rationale_id=rationale_id,
        model=document.current.model,
        user=by if isinstance(by, User) else None,
    )
    Document.objects.filter(pk=document.pk).update(reviewed=True)
    feedback_given.send(Feedback, feedback=feedback)
    return feedback
