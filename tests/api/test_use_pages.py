from claudette.accounts.access import path_in
from claudette.api.models import ApiKey, Batch, Webhook
from claudette.documents.models import Document
from tests.api.clients import TERMS, counts, texts, upload
from tests.support.factories import run_jobs
from tests.support.judgements import judge_clause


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


def test_files_of_one_name_are_told_apart_and_a_cancelled_batch_is_not_done(api, annotator):
    files = [upload(name, TERMS) for name in ("a.txt", "a.txt", "a (2).txt")]
    page = annotator.post("/batches/", {"files": files}).url
    assert "0 of 3 done" in annotator.post(f"{page}cancel/", follow=True).text
    ids = [each["custom_id"] for each in api.results(path_in(None, page).rstrip("/"))]
    assert ids == ["a.txt", "a (2).txt", "a (2) (2).txt"]


def test_the_batch_page_and_the_api_count_what_stands(api, annotator):
    batch = api.start({"text": "You submit to the exclusive jurisdiction of the courts located in New York."})
    run_jobs()
    assert "unfair: " in annotator.get(page := Batch.objects.get().get_absolute_url()).text
    judge_clause(annotator.user, Document.objects.get().clauses.get())
    assert "No findings" in annotator.get(page).text
    (document,) = api.get("/documents").json()["items"]
    assert (document["tally"], api.get("/documents?level=2").json()["items"]) == ({}, [])
    assert "jurisdiction" in document["checked"]
    # These two are documented as the model's own.
    assert api.get("/findings").json()["items"] and api.results(batch)[0]["clauses"][0]["findings"]
