"""Judgements for tests."""

from claudette.documents.configuration import current_draft
from claudette.review.answers import Answer, Label
from claudette.review.judging import judge
from claudette.review.models import Item


def levels_of(settled):
    return {category: label.level for category, label in settled.answer.unfair.items()}


def judge_clause(user, clause, *, audit=False, language="en", kind="opinion", **unfair):
    """`clause` is an IndexedClause or a bare text. Each keyword is category=(level, *rationale ids)."""
    workspace = user.memberships.get().workspace
    is_text = isinstance(clause, str)
    item = (Item.new(clause, workspace=workspace, language=language) if is_text else Item.of(clause)).stored()
    if audit:
        Item.objects.filter(pk=item.pk).update(audit=True)
    labels = {category: Label(level, tuple(ids)) for category, (level, *ids) in unfair.items()}
    judge(item, user, Answer.complete(labels, current_draft(workspace).categories()), kind)
    item.refresh_from_db()
    return item
