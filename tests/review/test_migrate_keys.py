import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from claudette.analysis.passages import keys_of
from claudette.review.models import Item, SignOff
from rationales import FIRST_RELEASE_CATEGORIES
from tests.review.conftest import twin_lists
from tests.support.factories import make_document


@pytest.mark.django_db(transaction=True)
def test_a_released_item_stays_with_the_clause_that_was_judged(workspace, expert):
    report = twin_lists()
    report.checked = list(FIRST_RELEASE_CATEGORIES)
    document, first = make_document(workspace, report), [("review", "0001_initial")]
    old = MigrationExecutor(connection).migrate(first).apps
    items, inner, last = old.get_model("review", "Item").objects, report.clauses[4], report.clauses[5]
    place = {"workspace_id": workspace.pk, "document_id": document.pk}
    twin = items.create(
        **place, text=last.text, lead_in=inner.text, position=5, key="a", reason="Ada said so."
    )
    lead_in = items.create(**place, text="We may:", position=0, key="b")
    old.get_model("review", "Judgement").objects.create(workspace_id=workspace.pk, item=twin, kind="ruling")
    old.get_model("review", "SignOff").objects.create(document_id=document.pk, author=str(expert.user))
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())

    twin, lead_in, signature = (
        Item.objects.get(pk=twin.pk),
        Item.objects.get(pk=lead_in.pk),
        SignOff.objects.get(),
    )
    assert (twin.key, lead_in.key) == (keys_of(report)[5], keys_of(report)[0])
    assert twin.lead_in == "You may: terminate the account:"
    assert (twin.ruled, twin.why, twin.judgements.count()) == (True, {"text": "Ada said so."}, 1)
    assert (signature.user, set(signature.checked)) == (expert.user, set(FIRST_RELEASE_CATEGORIES))
