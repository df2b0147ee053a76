"""One click on a result page, or its like through the API."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from claudette.documents.configuration import current_draft, draft_of
from claudette.documents.models import Document, Feedback, IndexedClause
from claudette.documents.reports import lock_workspace
from claudette.review.intake import take_in


class FeedbackError(ValueError):
    """The message says what is wrong."""


@transaction.atomic
def give_feedback(
    document: Document, position: int, kind: str, category: str, rationale_id: str = "", *, by: User | str
) -> Feedback:
    """Stores what somebody thinks of a clause in the current report. Saying it again changes nothing."""
    lock_workspace(document.workspace_id)
    clause = IndexedClause.objects.filter(document=document, position=position).first()
    if clause is None or document.current is None:
        raise FeedbackError(_("The document has no such clause."))
    if kind not in Feedback.Kind.values:
        raise FeedbackError(
            _("The kind must be one of %(kinds)s.") % {"kinds": ", ".join(Feedback.Kind.values)}
        )
    if kind == Feedback.Kind.OTHER_RATIONALE and not rationale_id:
        raise FeedbackError(_("Choose the rationale that fits better."))
    memory = draft_of(document.current.configuration).memory() | current_draft(document.workspace).memory()
    if category not in {rationale.category for rationale in memory.values()}:
        raise FeedbackError(_("There is no such category."))
    if rationale_id and (rationale_id not in memory or memory[rationale_id].category != category):
        raise FeedbackError(_("The category has no such rationale."))

    about = {"document": document, "text_hash": clause.text_hash, "category": category, "author": str(by)}
    latest = Feedback.objects.filter(**about).order_by("pk").last()
    if latest and (latest.kind, latest.rationale_id, latest.position) == (kind, rationale_id, position):
        return latest
    if kind == Feedback.Kind.WITHDRAWN:
        if latest is None:
            raise FeedbackError(_("There is no feedback of yours to withdraw."))
    elif kind != Feedback.Kind.MISSED and not clause.findings.filter(category=category).exists():
        raise FeedbackError(_("The model did not flag the clause in that category."))
    feedback = Feedback.objects.create(
        **about,
        workspace=document.workspace,
        analysis=document.current,
        position=position,
        text=clause.text,
        kind=kind,
        rationale_id=rationale_id,
        model=document.current.model,
        user=by if isinstance(by, User) else None,
    )
    Document.objects.filter(pk=document.pk).update(reviewed=True)
    take_in(feedback)
    return feedback
