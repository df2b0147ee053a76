"""Takes feedback from result pages and the API into the queue. One click is a hint, not yet a verdict."""

from claudette.documents.models import Feedback, IndexedClause
from claudette.review.answers import Answer
from claudette.review.judging import settle_keys
from claudette.review.models import Item, Plan
from claudette.review.refilling import count_reviewers, opinions_wanted, unseen_picks


def take_in(feedback: Feedback) -> None:
    """Weighs all that still stands on the clause, so what was withdrawn leaves no trace."""
    workspace, place = feedback.workspace, {"document": feedback.document_id, "position": feedback.position}
    clause = IndexedClause.objects.get(**place)
    if clause.heading:
        return
    item = Item.of(clause).stored()
    standing = Feedback.standing(Feedback.objects.filter(**place, text_hash=clause.text_hash))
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
