"""Gives each item its whole passage and that passage's key, and each signature what it covered."""

import zlib
from collections import defaultdict
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import migrations

from claudette.analysis.passages import bare, key_of, passage_of, passages_of
from claudette.analysis.report import Report
from memnet.passage import Passage
from rationales import FIRST_RELEASE_CATEGORIES


def give_new_keys(apps: Any, _: object) -> None:
    items = apps.get_model("review", "Item").objects
    documents = apps.get_model("documents", "Document").objects
    clauses = apps.get_model("documents", "Clause").objects
    reports = apps.get_model("documents", "StoredReport").objects

    @lru_cache(maxsize=50)
    def passages_in(document: UUID) -> dict[tuple[str, str], dict[int, Passage]]:
        """By what a key was made of, the nearest lead-in and the text, and then by position."""
        found: dict[tuple[str, str], dict[int, Passage]] = defaultdict(dict)
        for stored in reports.filter(pk__in=documents.filter(pk=document).values("current")):
            report = Report.from_json(zlib.decompress(stored.packed))
            passages = passages_of(report, report.clauses)
            for position, (clause, passage) in enumerate(zip(report.clauses, passages, strict=True)):
                nearest = report.text[slice(*clause.lead_in)] if clause.lead_in else ""
                found[bare(nearest), bare(clause.text)][position] = passage
        return found

    def passage_for(item: Any) -> Passage | None:
        words = bare(item.lead_in), bare(item.text)
        if item.document_id:  # twins shared an item: it stays with the one that was judged
            twins = passages_in(item.document_id)[words]
            return twins.get(item.position) or next(iter(twins.values()), None)
        copies = clauses.filter(workspace=item.workspace_id, text_hash=item.text_hash)
        holders = copies.values_list("document", flat=True).distinct()[:50]
        same = {key_of(each): each for pk in holders for each in passages_in(pk)[words].values()}
        return next(iter(same.values())) if len(same) == 1 else None

    for pk in list(items.order_by("document", "pk").values_list("pk", flat=True)):
        item = items.get(pk=pk)
        passage = passage_for(item) or passage_of(item.text, item.lead_in)
        beside = items.filter(workspace=item.workspace_id, document=item.document_id)
        if not beside.filter(key=key_of(passage), document_name=item.document_name).exclude(pk=pk).exists():
            item.key, item.lead_in, item.list_items = key_of(passage), passage.lead_in, passage.items
        item.heading, item.why = passage.heading, {"text": item.reason} if item.reason else {}
        item.save()
    rulings = apps.get_model("review", "Judgement").objects.filter(kind="ruling", undone_by=None)
    items.filter(pk__in=rulings.values("item")).update(ruled=True)


def name_people_and_what_they_signed(apps: Any, _: object) -> None:
    people = dict(apps.get_model(settings.AUTH_USER_MODEL).objects.values_list("username", "pk"))
    for name, pk in people.items():  # whoever has had two names was counted as two reviewers
        apps.get_model("review", "Judgement").objects.filter(user=pk).exclude(author=name).update(author=name)
    for signature in apps.get_model("review", "SignOff").objects.all():
        current = apps.get_model("documents", "StoredReport").objects.filter(pk=signature.document.current_id)
        reports = [Report.from_json(zlib.decompress(stored.packed)) for stored in current]
        signature.checked = reports[0].checked if reports else list(FIRST_RELEASE_CATEGORIES)
        signature.user_id = people.get(signature.author)
        signature.save()


class Migration(migrations.Migration):
    atomic = False  # PostgreSQL cannot alter a table in the transaction that changed its rows

    dependencies = [("review", "0002_passages")]

    operations = [
        migrations.RunPython(give_new_keys, migrations.RunPython.noop, atomic=True),
        migrations.RunPython(name_people_and_what_they_signed, migrations.RunPython.noop, atomic=True),
        migrations.RemoveField("item", "reason"),
    ]
