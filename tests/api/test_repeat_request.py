from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from claudette.api import batches
from claudette.api.models import Batch, FirstAnswer
from claudette.documents.models import Document
from tests.api.clients import TERMS, ApiClient, problem, texts, upload
from tests.support.factories import run_jobs

KEY = {"Idempotency-Key": "order 1"}


def test_the_same_key_replays_the_first_answer(api, other_api):
    first = api.send("/batches", {"documents": texts(2)}, **KEY)
    api.post(f"{first['Location']}/cancel")
    again = api.send("/batches", {"documents": [dict(reversed(each.items())) for each in texts(2)]}, **KEY)
    assert (again.status_code, again.content, again["Idempotent-Replayed"]) == (202, first.content, "true")
    assert Batch.objects.count() == 1
    assert other_api.send("/batches", {"documents": texts(2)}, **KEY).json()["id"] != first.json()["id"]


def test_the_same_key_with_another_body_is_an_error(api):
    def send(text):
        return api.post("/batches", {"files": upload("a.txt", text)}, headers=KEY)

    assert send(TERMS).content == send(TERMS).content
    assert problem(send(TERMS.upper())) == (409, "idempotency_key_reused")
    assert problem(api.post("/analyze", {"file": upload("a.txt", TERMS)}, headers=KEY))[0] == 409
    assert Document.objects.count() == 1


def test_a_request_that_fails_leaves_its_key_unused(api):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "state_of", lambda batch: 1 / 0)
        assert problem(api.send("/batches", {"documents": texts(1)}, **KEY)) == (500, "server_error")
    assert not Document.objects.exists()
    assert api.send("/batches", {"documents": texts(1)}, **KEY).status_code == 202


def test_a_stored_reply_holds_no_text(api):
    waiting = api.send("/analyze?wait=0", {"text": TERMS}, **KEY)
    run_jobs()
    assert api.send("/analyze", {"text": TERMS}, **KEY).json()["text"] == TERMS.strip()
    assert "terminate" not in str(FirstAnswer.objects.values().get())
    api.delete(f"/documents/{waiting['Document-Id']}")
    assert problem(api.send("/analyze", {"text": TERMS}, **KEY)) == (404, "not_found")


def test_requests_that_race_make_one_batch(site):
    headers = KEY | {"Authorization": f"Bearer {ApiClient(site.workspace).key}"}
    with (
        httpx.Client(base_url=site.url, headers=headers, timeout=60) as client,
        ThreadPoolExecutor(8) as pool,
    ):
        answers = list(
            pool.map(lambda _: client.post("/api/v1/batches", json={"documents": texts(3)}), range(8))
        )
    assert {(answer.status_code, answer.content) for answer in answers} == {(202, answers[0].content)}
    assert site.workspace.documents.count() == 3
