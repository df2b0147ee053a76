"""Takes feedback from result pages and the API into the queue. One click is a hint, not yet a verdict."""

from claudette.documents.models import Clause, Feedback
from claudette.review.answers import Answer
from claudette.review.items import item_of, stored
from claudette.review.judging import log_of, settle
from claudette.review.models import Item, Plan
from claudette.review.refilling import count_reviewers, opinions_wanted
from rationales import category_named

SAID = {
    Feedback.Kind.RIGHT: "{author} said on the result page that {category} is right.",
    Feedback.Kind.WRONG: "{author} said on the result page that {category} is wrong.",
    Feedback.Kind.MISSED: "{author} said on the result page that the model missed {category}.",
    Feedback.Kind.OTHER_RATIONALE: "{author} said on the result page that {rationale} fits better.",
}


def take_in(feedback: Feedback) -> None:
    clause = Clause.objects.get(document=feedback.document_id, position=feedback.position)
    item = Item.objects.select_for_update().get(pk=stored(item_of(clause)).pk)
    if item.verdict and _bears_out(Answer.load(item.verdict), feedback):
        return
    category = category_named(feedback.category).name.lower()
    said = SAID[Feedback.Kind(feedback.kind)]
    item.reason = said.format(author=feedback.author, category=category, rationale=feedback.rationale_id)
    item.urgency = 1 if feedback.kind == Feedback.Kind.RIGHT else 2
    if item.verdict:
        item.challenged_at = feedback.created_at
    elif not item.opinions_wanted:
        workspace = feedback.workspace
        item.opinions_wanted = opinions_wanted(Plan.of(workspace), item, count_reviewers(workspace))
    settle(item, log_of(item))
    item.save()


def _bears_out(verdict: Answer, feedback: Feedback) -> bool:
    label = verdict.unfair.get(feedback.category)
    if feedback.kind == Feedback.Kind.WRONG:
        return feedback.category in verdict.fair
    return label is not None and feedback.rationale_id in ("", *label.rationales)
