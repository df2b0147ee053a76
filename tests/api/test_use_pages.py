from claudette.accounts.access import path_in
from claudette.api.models import ApiKey, Batch, Webhook
from claudette.documents.models import Document
from tests.api.clients import counts, texts
from tests.support.factories import run_jobs


def test_annotators_send_and_cancel_batches_and_viewers_only_look(
    api, workspace, annotator, viewer, receiver
):
    form = {"urls": f"{receiver.url}a\r\n\r\n{receiver.url}b "}
    assert viewer.post("/batches/", form).status_code == 403
    assert "Choose files" in annotator.post("/batches/", form | {"urls": ""}).text
    page = annotator.post("/batches/", form).url
    assert "No worker is running" in viewer.get(page).text
    annotator.post(f"{page}cancel/")
    assert counts(api.get(path_in(None, page).rstrip("/")).json()) == {"cancelled": 2}


def test_deleting_a_batch_on_the_site_spares_what_people_have_judged(api, expert, stranger):
    api.start(*texts(2))
    Document.objects.filter(name="c0").update(reviewed=True)
    page = Batch.objects.get().get_absolute_url()
    assert {stranger.get(page + rest).status_code for rest in ("", "results.csv", "delete/")} == {404}
    assert "have judged 1 of them" in expert.get(f"{page}delete/").text
    expert.post(f"{page}delete/")
    assert Document.objects.get().name == "c0" and not Batch.objects.exists()


def test_an_owner_adds_and_tests_a_webhook(api, owner, stranger, receiver):
    form = {"url": receiver.url, "events": "batch.completed"}
    assert "Give a full address" in owner.post("/keys/webhooks/", form | {"url": "hooks"}).text
    shown, webhook = owner.post("/keys/webhooks/", form).text, Webhook.objects.get()
    assert webhook.secret in shown and webhook.secret not in owner.get("/keys/").text
    assert stranger.post(f"/keys/webhooks/{webhook.pk}/").status_code == 404
    assert stranger.post(f"/keys/{ApiKey.objects.get().pk}/revoke/").status_code == 404
    owner.post(f"/keys/webhooks/{webhook.pk}/")
    run_jobs()
    assert "Delivered" in owner.get("/keys/").text
