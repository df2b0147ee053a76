import pytest
from django.utils import timezone

from claudette.analysis.exports import FORMATS
from claudette.documents.models import Document
from tests.api.clients import TERMS, problem, texts, upload
from tests.support.factories import make_document, make_report, run_jobs


def test_one_document_is_taken_in_any_form_and_polled_for_if_the_wait_runs_out(api):
    responses = [
        api.send("/analyze?wait=0", {"text": TERMS, "filename": "a.txt"}),
        api.post("/analyze?wait=0", {"file": upload("a.txt", TERMS)}),
        api.post("/analyze?wait=0&filename=a.txt", TERMS, "text/plain"),
    ]
    assert {(each.status_code, each.json()["status"]) for each in responses} == {(202, "pending")}
    assert problem(api.get(responses[0]["Location"])) == (409, "pending")
    run_jobs()
    first, *others = (api.get(each["Location"]).json() for each in responses)
    assert others == [first, first] and first["source"] == "a.txt" and first["clauses"]


def test_an_unreadable_document_gets_a_failed_report(api):
    response = api.send("/analyze", {"txt": TERMS})
    assert (response.status_code, response.json()["error"]["code"]) == (200, "invalid_document")


@pytest.mark.parametrize("kind", ["documents", "findings"])
def test_paging_gives_each_row_once_while_rows_come(api, workspace, kind):
    for _ in range(5):
        make_document(workspace)
    Document.objects.update(created_at=timezone.now())
    whole = api.get(f"/{kind}").json()["items"]
    seen, query = [], {"limit": 2}
    while query.get("cursor", True):
        page = api.get(f"/{kind}", query).json()
        seen += page["items"]
        query["cursor"] = page["next_cursor"]
        make_document(workspace)
    assert seen == whole and len(whole) >= 5


def test_filters(api, workspace, document):
    make_document(
        workspace, make_report([("We are never liable.", "LTD-1", 3, 0.6)], "other.txt", language="de")
    )
    batch = api.start(*texts(1)).rpartition("/")[2]

    def names(**query):
        return [each["name"] for each in api.get("/documents", query).json()["items"]]

    def rationales(**query):
        return [each["rationales"][0] for each in api.get("/findings", query).json()["items"]]

    assert names(level=3) == names(status="analyzed") == ["other.txt", "terms.txt"]
    assert names(category="limitation_of_liability", level=3) == names(language="de") == ["other.txt"]
    assert names(batch=batch) == names(custom_id="c0") == names(name="C0") == ["c0"]
    assert names(until="2000-01-01") == [] and len(names(since="2000-01-01")) == 3
    assert rationales(document=document.pk, level=3) == rationales(text="CLOSE your") == ["TER-24"]
    assert rationales(category="limitation_of_liability", min_score=0.8) == ["LTD-1"]
    assert rationales(batch=batch) == rationales(rationale="CH-1") == []
    assert problem(api.get("/documents", {"status": "done"})) == (422, "invalid")


def test_feedback_is_stored_under_the_keys_name(api, document):
    address, said = f"/documents/{document.pk}", {"position": 2, "category": "unilateral_termination"}
    given = api.send(f"{address}/feedback", said | {"kind": "wrong"})
    assert given.status_code == 201 and given.json()["author"].startswith("Tests")
    assert api.get(f"{address}/feedback").json()["items"] == [given.json()]
    assert api.get(address).json()["reviewed"]
    assert problem(api.send(f"{address}/feedback", said | {"kind": "right", "position": 1})) == (
        409,
        "refused",
    )


def test_reports_download_as_files(api, document):
    address = f"/documents/{document.pk}/report"
    download = api.get(address, {"format": "html"})
    assert download["Content-Type"] == FORMATS["html"].media_type and b"your account" in download.content
    assert problem(api.get(address, {"format": "marked-pdf"})) == (409, "refused")


def test_a_report_comes_in_the_language_asked_for(api, document):
    address = f"/documents/{document.pk}/report?format=html&language="
    assert b'lang="de"' in api.get(address + "de").getvalue()
    assert problem(api.get(address + "xx")) == (422, "invalid")
