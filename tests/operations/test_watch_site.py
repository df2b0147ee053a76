from django.db import OperationalError
from prometheus_client.parser import text_string_to_metric_families

from claudette.accounts.workspaces import site_owner
from claudette.documents.submitting import Submission, submit
from claudette.leases.models import Worker
from claudette.operations import metrics, views
from claudette.operations.queues import JOB_NAMES
from tests.support.factories import client_for


def scrape(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {
        (each.name, *sorted(each.labels.values())): each.value for one in families for each in one.samples
    }


def test_metrics_count_jobs_workers_and_documents(client, workspace, document):
    submit(workspace, [Submission("a.txt", b"abc"), Submission("page", url="page")])
    Worker.objects.create(name="machine:1", queue="analysis")
    Worker.objects.create(name="machine:2", queue="analysis", problem="The model is loading.")
    found = scrape(client)
    assert found["claudette_jobs", "analysis", "documents.analysis", "waiting"] == 1
    assert found["claudette_jobs", "analysis", "deferred", "documents.analysis"] == 1
    assert found["claudette_recent_jobs", "analysis", "documents.analysis", "done"] == 1
    assert (found["claudette_workers", "analysis"], found["claudette_documents", "pending"]) == (1, 2)
    assert found["claudette_turnaround_seconds", "0.95", "interactive"] > 0


def test_metrics_say_so_when_the_database_is_away(client, monkeypatch):
    def away(*arguments):
        raise OperationalError

    monkeypatch.setattr(metrics, "loads", away)
    assert scrape(client) == {("claudette_database_up",): 0}


def test_metrics_need_a_token_beyond_this_machine(client, db, settings, monkeypatch):
    assert client.get("/metrics", REMOTE_ADDR="192.0.2.1").status_code == 401
    settings.PUBLIC_URL = "http://terms.example.org"
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 401
    monkeypatch.setattr(views, "METRICS_TOKEN", "token")
    answers = [
        client.get("/metrics", headers={"Authorization": f"Bearer {each}"}) for each in ("token", "wrong")
    ]
    assert [answer.status_code for answer in answers] == [200, 401]


def test_only_the_operator_sees_other_workspaces_jobs_and_the_machines(workspace, owner, stranger):
    submit(workspace, [Submission("a.txt", b"abc")])
    Worker.objects.create(name="machine:1", queue="background")

    def seen_by(client):
        page = client.get("/status/")
        assert "No worker is running" in page.text
        return sum(load.waiting for load in page.context["loads"]), "machine:1" in page.text

    assert list(map(seen_by, (owner, stranger, client_for(site_owner())))) == [
        (1, False),
        (0, False),
        (1, True),
    ]


def test_the_status_page_has_words_for_every_kind_of_job(owner):
    assert {f"{load.app}.{load.kind}" for load in owner.get("/status/").context["loads"]} == JOB_NAMES.keys()
