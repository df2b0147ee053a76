from typing import Any

from django import template

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.analysis.exports.characters import printable
from claudette.documents.models import Document
from claudette.review.answers import Answer
from claudette.review.models import Item, Judgement
from claudette.review.signing import review_status
from rationales import LEVEL_NAMES, category_named

register = template.Library()
register.simple_tag(review_status)
register.filter(printable)


@register.simple_tag
def judgement_count(document: Document) -> int:
    return Judgement.objects.filter(item__document=document).answered().count()


@register.simple_tag
def dispute_count(workspace: Workspace) -> int:
    return scoped(workspace, Item).filter(disputed=True).count()


@register.inclusion_tag("review/answer.html")
def answer_badges(stored: Any) -> dict[str, object]:
    labels = Answer.load(stored).unfair.items()
    return {"labels": [(category_named(key).name, label, LEVEL_NAMES[label.level]) for key, label in labels]}


@register.filter
def category_name(key: str) -> str:
    return category_named(key).name
