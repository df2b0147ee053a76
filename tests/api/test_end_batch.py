"""Cancelling a batch, and deleting it or its documents."""

from claudette.api.endpoints import batches as endpoints
from claudette.api.models import BatchItem
from claudette.documents.models import Analysis, Document
from claudette.leases.claims import claim
from claudette.workflows import analysing
from tests.api.clients import counts, problem, texts
from tests.support.factories import make_report, run_jobs


def finish(analysis):
    with analysis.finishing():
        analysing.finish(analysis, make_report())


def test_cancelling_stops_what_has_not_started(api, monkeypatch):
    monkeypatch.setattr(endpoints, "CANCEL_SECONDS", 0)
    batch = api.start(*texts(20))
    done, busy, _ = claim(Analysis.objects.all(), 3)
    finish(done)
    state = api.post(f"{batch}/cancel").json()
    assert (state["status"], counts(state)) == ("running", {"analyzed": 1, "running": 1, "cancelled": 18})

    finish(busy)
    run_jobs()
    state = api.post(f"{batch}/cancel").json()
    assert (state["status"], counts(state)) == ("cancelled", {"analyzed": 2, "cancelled": 18})
    results = api.results(batch)
    assert [report["custom_id"] for report in results] == [each["custom_id"] for each in texts(20)]
    assert {(report["status"], report["error"]["code"]) for report in results[2:]} == {
        ("failed", "cancelled")
    }


def test_a_completed_batch_stays_completed(api):
    assert api.post(f"{api.start({})}/cancel").json()["status"] == "completed"


def test_a_deleted_document_still_counts_and_leaves_no_text(api):
    batch = api.start({"filename": "Zyxwvut.txt", "text": "Zyxwvut"}, *texts(1))
    for analysis in claim(Analysis.objects.all(), 2):
        finish(analysis)
    (document,) = api.get("/documents", {"custom_id": "Zyxwvut.txt"}).json()["items"]
    assert api.delete(f"/documents/{document['id']}").status_code == 204
    assert problem(api.get(f"/documents/{document['id']}")) == (404, "not_found")
    assert counts(api.get(batch).json()) == {"analyzed": 1, "deleted": 1}
    gone, _ = api.results(batch)
    assert gone["error"]["code"] == "deleted" and "Zyxwvut" not in str(gone)


def test_deleting_a_batch_deletes_its_documents_only(api, document):
    batch = api.start(*texts(2))
    assert api.delete(batch).status_code == 204
    assert list(Document.objects.all()) == [document] and not BatchItem.objects.exists()
