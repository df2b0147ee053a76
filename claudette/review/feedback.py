"""One click on a result page, or its like through the API. It is a hint to the queue, not yet a verdict."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from claudette.accounts.models import Workspace
from claudette.documents.models import Document, Feedback, IndexedClause
from claudette.documents.reports import lock_workspace
from claudette.review.answers import Answer, AnswerError, AnswerTerms
from claudette.review.judging import settle_keys
from claudette.review.models import Item, Plan
from claudette.review.refilling import count_reviewers, opinions_wanted, unseen_picks


@transaction.atomic
def give_feedback(
    document: Document, position: int, kind: str, category: str, rationale_id: str = "", *, by: User | str
) -> Feedback:
    """Stores what somebody thinks of a clause in the current report. Saying it again changes nothing."""
    lock_workspace(document.workspace_id)
    clause = IndexedClause.objects.filter(document=document, position=position).first()
    if clause is None or document.current is None:
        raise AnswerError(_("The document has no such clause."))
    if kind not in Feedback.Kind.values:
        message = _("The kind must be one of %(kinds)s.")
        raise AnswerError(message % {"kinds": ", ".join(Feedback.Kind.values)})
    if kind == Feedback.Kind.OTHER_RATIONALE and not rationale_id:
        raise AnswerError(_("Choose the rationale that fits better."))
    memory = AnswerTerms.today(document.workspace).about(document).memory
    if category not in {rationale.category for rationale in memory.values()}:
        raise AnswerError(_("There is no such category."))
    if rationale_id and (rationale_id not in memory or memory[rationale_id].category != category):
        raise AnswerError(_("The category has no such rationale."))

    about = {"document": document, "text_hash": clause.text_hash, "category": category, "author": str(by)}
    latest = Feedback.objects.filter(**about).order_by("pk").last()
    if latest and (latest.kind, latest.rationale_id, latest.position) == (kind, rationale_id, position):
        return latest
    if kind == Feedback.Kind.WITHDRAWN:
        if latest is None:
            raise AnswerError(_("There is no feedback of yours to withdraw."))
    elif kind != Feedback.Kind.MISSED and not clause.findings.filter(category=category).exists():
        raise AnswerError(_("The model did not flag the clause in that category."))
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
    _take_in(document.workspace, clause)
    return feedback


def _take_in(workspace: Workspace, clause: IndexedClause) -> None:
    """Weighs all that still stands on the clause, so what was withdrawn leaves no trace."""
    if clause.heading:
        return
    item = Item.of(clause).stored()
    place = {"document": clause.document_id, "position": clause.position, "text_hash": clause.text_hash}
    standing = Feedback.standing(Feedback.objects.filter(**place))
    verdict = Answer.load(item.verdict or {})
    unmet = [each for each in standing if not _bears_out(verdict, each)]
    if top := max(unmet, key=lambda each: (each.kind != Feedback.Kind.RIGHT, each.pk), default=None):
        item.why = {"feedback": top.kind, "by": top.author, "category": top.category, "id": top.rationale_id}
        item.urgency = 1 if top.kind == Feedback.Kind.RIGHT else 2
        if item.verdict:
            item.challenged_at = max(each.created_at for each in unmet)
        elif not item.opinions_wanted:
            item.opinions_wanted = opinions_wanted(Plan.of(workspace), item, count_reviewers(workspace))
    elif item.urgency:
        item.why, item.urgency, item.challenged_at = {}, 0, None
    item.save(update_fields=["why", "urgency", "challenged_at", "opinions_wanted"])
    settle_keys(workspace.pk, [item.key])
    unseen_picks(workspace).filter(pk=item.pk).delete()


def _bears_out(verdict: Answer, feedback: Feedback) -> bool:
    label = verdict.unfair.get(feedback.category)
    if feedback.kind == Feedback.Kind.WRONG:
        return label is None and feedback.category in verdict.decisions
    return label is not None and feedback.rationale_id in ("", *label.rationales)
