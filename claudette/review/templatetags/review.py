from collections.abc import Iterable
from typing import Any

from django import template

from claudette.accounts.access import MemberRequest, scoped
from claudette.accounts.models import Workspace
from claudette.analysis.exports.characters import printable
from claudette.analysis.exports.presenting import category_in
from claudette.analysis.report import Report
from claudette.documents.models import Document
from claudette.documents.views.guard import reader_language, translated
from claudette.review.answers import Answer
from claudette.review.leasing import note_reader
from claudette.review.models import Item, Judgement
from claudette.review.signing import Signatures
from rationales import Rationale, translations

register = template.Library()
register.filter(printable)
register.filter(translated)


@register.simple_tag
def verdicts_shown(request: MemberRequest, **shown: object) -> str:
    """For a template that shows verdicts. A visitor's document has none."""
    if hasattr(request, "role"):
        note_reader(request, **shown)
    return ""


@register.inclusion_tag("review/signatures.html")
def signatures_on(document: Document, report: Report) -> dict[str, object]:
    return {"signatures": Signatures(document, report)}


@register.simple_tag
def judgement_count(document: Document) -> int:
    return Judgement.objects.filter(item__document=document).answered().count()


@register.simple_tag
def dispute_count(workspace: Workspace) -> int:
    return scoped(workspace, Item).filter(disputed=True).count()


@register.inclusion_tag("review/answer.html")
def answer_badges(stored: Any) -> dict[str, object]:
    return {"marks": Answer.load(stored).marks}


@register.filter
def category_name(key: str) -> str:
    return category_in(key, reader_language()).name


@register.filter
def group_name(key: str) -> str:
    return translations.translated_group(key, reader_language())


@register.filter
def wording(rationale: Rationale) -> str:
    return translations.translated_rationale(rationale.id, rationale.text, reader_language())


@register.filter
def credit(author: str) -> str:
    return translations.translated_credit(author, reader_language())


@register.filter
def in_category(rationales: Iterable[Rationale], key: str) -> list[Rationale]:
    return [rationale for rationale in rationales if rationale.category == key]
