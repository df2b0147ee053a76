import socket

import pytest
from django.utils import timezone
from standardwebhooks import Webhook as Verifier

from claudette.api import tasks
from claudette.api.models import Delivery
from claudette.portfolio.models import Service
from claudette.workflows.alerts import announce_failure
from tests.api.clients import counts, problem, texts
from tests.support.factories import run_jobs


@pytest.fixture
def webhook(api, receiver):
    return api.send("/webhooks", {"url": receiver.url}).json()


def retry_now():
    Delivery.objects.update(due_at=timezone.now())
    run_jobs("background")


def test_a_finished_batch_is_announced_once_and_signed(
    api, other_api, receiver, webhook, django_capture_on_commit_callbacks
):
    batch = api.start(*texts(2), {})
    other_api.start({})
    with django_capture_on_commit_callbacks(execute=True):
        run_jobs()
    assert Delivery.objects.count() == 1
    tasks.close_finished_batches()
    run_jobs()
    ((headers, body),) = receiver.received
    event = Verifier(webhook["secret"]).verify(body, headers)
    assert (event["type"], event["data"]) == ("batch.completed", api.get(batch).json())
    assert counts(event["data"])["failed"] == 1 and "secret" not in api.get("/webhooks").json()["items"][0]


def test_a_batch_whose_worker_died_before_telling_is_announced_later(api, receiver, webhook):
    api.start(*texts(1))
    run_jobs()  # inside a test nothing commits, so the worker's own check never runs
    api.post(f"{api.start(*texts(1))}/cancel")
    tasks.close_finished_batches()
    run_jobs()
    assert [event["type"] for event in receiver.events()] == ["batch.cancelled", "batch.completed"]


def test_failures_are_retried_under_one_id_and_redirects_not_followed(api, receiver, webhook):
    receiver.statuses = [500, 307]
    api.start({})
    run_jobs()
    (delivery,) = api.get(f"/webhooks/{webhook['id']}/deliveries").json()["items"]
    assert (delivery["state"], delivery["error"]) == ("queued", "It answered HTTP 500.")
    for _ in range(3):
        retry_now()
    assert (
        len(receiver.received) == 3 and len({headers["webhook-id"] for headers, _ in receiver.received}) == 1
    )
    assert Delivery.objects.get().state == "done"


@pytest.mark.parametrize("manner", ["hangs", "is away"])
def test_a_server_that_does_not_answer_is_tried_again(api, monkeypatch, manner):
    monkeypatch.setattr("claudette.api.webhooks.SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        place = f"127.0.0.1:{silent.getsockname()[1]}"
        monkeypatch.setenv("CLAUDETTE_FETCH_ALLOWED_HOSTS", place)
        api.send("/webhooks", {"url": f"http://{place}/"})
        if manner == "is away":
            silent.close()
        api.start({})
        run_jobs()
    delivery = Delivery.objects.get()
    assert delivery.state == "queued" and delivery.error.startswith("It could not be reached")


def test_retries_end(api, receiver, webhook):
    receiver.statuses = [500] * 20
    api.start({})
    Delivery.objects.update(attempts=Delivery.max_attempts - 2)
    for _ in range(3):
        retry_now()
    assert (len(receiver.received), Delivery.objects.get().state) == (2, "failed")


def test_410_switches_a_webhook_off_until_it_takes_a_test(api, receiver, webhook):
    receiver.statuses = [410]
    for step in (
        lambda: api.start({}),
        lambda: api.start({}),
        lambda: api.post(f"/webhooks/{webhook['id']}/test"),
    ):
        step()
        retry_now()
    assert [event["type"] for event in receiver.events()] == ["batch.completed", "webhook.test"]
    assert api.get("/webhooks").json()["items"][0]["active"]


def test_a_private_address_is_refused_when_added_and_again_when_called(api, receiver, webhook, monkeypatch):
    monkeypatch.delenv("CLAUDETTE_FETCH_ALLOWED_HOSTS")
    refused = api.send("/webhooks", {"url": receiver.url})
    assert (
        problem(refused) == (409, "refused") and "CLAUDETTE_FETCH_ALLOWED_HOSTS" in refused.json()["detail"]
    )
    batch = api.start({"url": receiver.url})
    run_jobs()
    tasks.close_finished_batches()
    run_jobs()
    assert api.results(batch)[0]["error"]["code"] == "private_address"
    assert (receiver.received, Delivery.objects.get().state) == ([], "failed")


def test_a_webhook_gets_the_events_it_chose(api, workspace, receiver):
    api.send("/webhooks", {"url": receiver.url, "events": ["service.check_failed"]})
    api.start({})
    announce_failure(Service.objects.create(workspace=workspace, name="Acme"), "bot_wall", "Turned away.")
    run_jobs()
    (event,) = receiver.events()
    assert (event["type"], event["data"]["name"]) == ("service.check_failed", "Acme")
