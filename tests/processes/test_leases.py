from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from claudette.documents.models import Analysis, Document, StoredReport
from claudette.documents.reports import load_report
from claudette.documents.submitting import Submission, cancel, submit
from claudette.leases.claims import Turns, claim, release, sweep
from claudette.leases.models import LeaseLostError, Priority
from claudette.workflows import analysing
from tests.support.factories import make_report, make_workspace, run_jobs


def queue(workspace, *names, priority=Priority.BULK):
    return submit(workspace, [Submission(name, b"We may close it.") for name in names], priority=priority)


def finish(analysis):
    with analysis.finishing():
        analysing.finish(analysis, make_report())


def expire():
    Analysis.objects.update(lease_until=timezone.now())


def hurry():
    Analysis.objects.update(due_at=timezone.now())


@pytest.fixture
def on_finish(monkeypatch):
    """Calls a function with each document's name as its report is stored."""
    functions, store = [], analysing.finish

    def finish(analysis, report):
        store(analysis, report)
        for function in functions if report.status != "failed" else ():
            function(analysis.document.name)

    monkeypatch.setattr(analysing, "finish", finish)
    return functions.append


def test_a_worker_that_lost_its_lease_cannot_write(workspace):
    queue(workspace, "a")
    (slow,) = claim(Analysis.objects.all())
    expire()
    with pytest.raises(LeaseLostError):
        finish(slow)
    sweep("analysis")
    (second,) = claim(Analysis.due())
    with pytest.raises(LeaseLostError):
        finish(slow)
    finish(second)
    with pytest.raises(LeaseLostError):
        finish(second)
    assert StoredReport.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_racing_workers_never_get_the_same_job(workspace):
    queued = queue(workspace, *"abcdefghijklmnop")

    def take_all(_):
        taken = list(iter(Turns("analysis").next_job, None))
        connection.close()
        return [job.pk for job in taken]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pk for taken in pool.map(take_all, range(4)) for pk in taken) == [
            job.pk for job in queued
        ]


def test_a_document_that_kills_every_worker_fails_with_a_report(workspace):
    queue(workspace, "poison")
    for _ in range(Analysis.max_attempts):
        hurry()
        assert claim(Analysis.due())
        expire()
        sweep("analysis")
    assert Analysis.objects.get().state == "failed"
    assert "worker stopped" in load_report(Document.objects.get()).error.message


def test_a_document_that_keeps_raising_fails_alone(workspace, on_finish):
    queue(workspace, "before", "poison", "after")
    on_finish(lambda name: 1 / (name != "poison"))
    for _ in range(Analysis.max_attempts):
        hurry()
        run_jobs()
    assert list(Analysis.objects.order_by("pk").values_list("state", "attempts")) == [
        ("done", 1),
        ("failed", 4),
        ("done", 2),
    ]
    assert StoredReport.objects.count() == 3


def test_a_clean_stop_does_not_count_as_a_try(workspace):
    queue(workspace, "a")
    release(claim(Analysis.due())[0])
    assert Analysis.due().get().attempts == 0


def test_an_upload_overtakes_a_batch_that_is_under_way(workspace, on_finish):
    queue(workspace, "1", "2", "3")
    order = []
    on_finish(order.append)
    on_finish(lambda name: name == "1" and queue(workspace, "upload", priority=Priority.INTERACTIVE))
    run_jobs()
    assert order == ["1", "upload", "2", "3"]
    assert set(Analysis.objects.values_list("attempts", flat=True)) == {1}


def test_workspaces_take_turns_and_uploads_cannot_starve_batches(db):
    queue(make_workspace(), "a", "a", "a")
    queue(make_workspace(), "b")
    queue(make_workspace(), "U", "U", "U", priority=Priority.INTERACTIVE)
    assert "".join(job.document.name for job in iter(Turns("analysis").next_job, None)) == "UaUbUaa"


def test_cancelling_stops_only_what_has_not_started(workspace):
    queue(workspace, "started", "waiting")
    (started,) = claim(Analysis.due())
    assert cancel(Analysis.objects.all()) == 1
    finish(started)
    assert dict(Document.objects.values_list("name", "status")) == {
        "started": "analyzed",
        "waiting": "cancelled",
    }
