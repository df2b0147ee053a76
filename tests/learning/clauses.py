"""Model-written clauses for a workspace that counts indemnities as limits of liability."""

from itertools import product

from claudette.documents.configuration import shipped_id
from claudette.documents.models import StoredModel
from claudette.learning.models import TrainingRun
from claudette.review.answers import Answer, Label
from claudette.review.judging import judge
from claudette.review.models import Item
from tests.support.judgements import judge_clause

INDEMNITIES = [
    f"{duty} {cause}."
    for duty, cause in product(
        [
            "You agree to indemnify us against all claims and expenses arising from",
            "You will defend, indemnify and hold harmless the company and its officers from demands due to",
            "The user shall indemnify and hold us harmless, including legal fees, for",
            "You must reimburse and indemnify our affiliates for third-party claims related to",
            "Members agree to defend us and hold us harmless from any action that results from",
        ],
        ["your use of the site", "content that you upload", "a breach of this agreement", "your conduct"],
    )
]
FAIR = [
    f"{offer} {place}."
    for offer, place in product(
        [
            "You can change your password",
            "You may download a copy of your invoices",
            "We explain how delivery works",
            "Our opening hours are listed",
            "You can ask us any question",
            "Members may invite their friends",
            "We show the total price before you order",
            "You can choose your language",
        ],
        ["in the app", "on our website", "in the help centre", "from your profile page", "at the front desk"],
    )
]
UNSEEN_INDEMNITIES = [
    "Customer undertakes to indemnify and hold harmless the operator from claims brought by other guests.",
    "If somebody sues over your listings, you agree to defend and indemnify us and our employees.",
    "You shall indemnify and hold us harmless against all claims, costs and attorneys' fees.",
    "By posting a review you agree to indemnify the company and its affiliates for any third-party demands.",
    "Sellers will defend, indemnify and hold harmless the marketplace in disputes about their goods.",
]
KNOWN = {
    "We may terminate your account at any time, for any reason, without notice.": "unilateral_termination",
    "We reserve the right to modify these terms at any time at our sole discretion.": "unilateral_change",
    "These terms are governed by the laws of the State of California.": "choice_of_law",
    "Any dispute shall be resolved exclusively by final and binding arbitration.": "arbitration",
    "You submit to the exclusive jurisdiction of the courts located in New York.": "jurisdiction",
    "We may remove any content that you post for any reason, without notice.": "content_removal",
}
UNSEEN_FAIR = ["You must be at least sixteen years old.", "Gift cards are valid for three years."]
UNFAIR = {"limitation_of_liability": (2, "LTD-1")}


def judge_some(user, texts=FAIR[:12], covered=None, **options):
    """`covered` are the only categories that were asked about."""
    if covered is None:
        return [judge_clause(user, text, **options) for text in texts]
    labels = {key: Label(level, tuple(ids)) for key, (level, *ids) in options.items()}
    items = [Item.new(text, workspace=user.memberships.get().workspace, language="en") for text in texts]
    return [judge(item.stored(), user, Answer.complete(labels, covered)) for item in items]


def make_version(workspace, number, family="en", **fields):
    """A finished run, whose file nothing will load."""
    file = StoredModel.objects.create(workspace=workspace, data=b"")
    fields = {"state": "done", "snapshot": [], "last_judgement": 0, "base": shipped_id(family)} | fields
    return TrainingRun.objects.create(
        workspace=workspace,
        family=family,
        number=number,
        model_file=file,
        model_id=f"{family}-{number}",
        **fields,
    )
