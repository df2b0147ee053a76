import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.resources import files

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from claudette.analysis import Analyzer
from claudette.analysis.report import Failure
from claudette.documents.models import READ, Analysis, Document
from claudette.documents.reports import load_report
from claudette.documents.submitting import Submission, submit
from claudette.leases.models import Priority, Worker
from claudette.reading import Source
from claudette.reading.document import LEFT_OUT
from tests.api.clients import ApiClient
from tests.support.factories import run_jobs

SAMPLE = (files("claudette.documents") / "sample.md").read_bytes()


def upload(client, *contents):
    return client.post(
        "/", {"files": [SimpleUploadedFile(f"{n}.md", each) for n, each in enumerate(contents)]}
    )


@pytest.fixture
def terms_url():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(SAMPLE)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/terms"
        server.shutdown()


def test_the_site_gives_the_library_s_report(annotator):
    response = upload(annotator, SAMPLE)
    run_jobs()
    document = Document.objects.get()
    assert response.url.endswith(document.get_absolute_url())
    assert load_report(document).to_json() == Analyzer().analyze(Source("0.md", SAMPLE)).to_json()
    assert {"unilateral_termination", "arbitration", "limitation_of_liability"} <= document.tally.keys()
    assert annotator.get(f"{response.url}original/").getvalue() == SAMPLE


def test_pasted_text_is_named_by_its_first_line(annotator):
    annotator.post("/", {"text": "\r\n# Zażółć terms\r\n\r\nWe may close your account."})
    assert Document.objects.get().name == "Zażółć terms"


def test_the_waiting_page_says_when_no_worker_runs_and_reloads_when_done(annotator):
    address = annotator.post("/", {"sample": "1"}).url
    assert "No worker is running" in annotator.get(address).text
    Worker.objects.create(name="one", queue="analysis")
    waiting = annotator.get(f"{address}progress/")
    assert "No worker" not in waiting.text and "Waiting" in waiting.text
    run_jobs()
    assert annotator.get(f"{address}progress/")["HX-Refresh"] == "true"


def test_a_bad_file_fails_alone_and_says_why(annotator):
    upload(annotator, b"", b"%PDF-1.7 cut short", SAMPLE, b"Hello there.")
    assert set(Analysis.objects.values_list("priority", flat=True)) == {Priority.BULK}
    run_jobs()
    empty, *_ = documents = Document.objects.order_by("name")
    assert [document.status for document in documents] == ["failed", "failed", "analyzed", "partial"]
    page = annotator.get(empty.get_absolute_url()).text
    assert "nothing is known about these terms" in page and load_report(empty).error.message in page


def test_a_file_over_the_limit_is_refused_without_being_stored(annotator, monkeypatch):
    monkeypatch.setattr("claudette.reading.limits.BYTES.most", 10)
    upload(annotator, SAMPLE)
    document = Document.objects.get()
    assert (document.status, document.size) == ("failed", 0)


def test_many_refusals_take_few_queries(workspace, django_assert_max_num_queries):
    with django_assert_max_num_queries(40):
        submit(workspace, [Submission("a", failure=Failure("bad", f"Number {n}.")) for n in range(100)])
    document = Analysis.objects.filter(state="done", outcome="failed").latest("pk").document
    assert (document.status, load_report(document).error.message) == ("failed", "Number 99.")


def test_a_huge_request_is_refused_before_it_is_read(client, db):
    assert client.post("/sign-in/", CONTENT_LENGTH=str(10**9)).status_code == 413


@pytest.mark.parametrize(
    "data", [{}, {"text": " \n"}, {"url": "ftp://example.org/"}, {"url": "no address"}, {"text": "a\0b"}]
)
def test_bad_input_gets_a_message(annotator, data):
    response = annotator.post("/", data)
    assert response.status_code == 400 and 'class="notice error"' in response.text
    assert not Document.objects.exists()


def test_a_viewer_cannot_upload(viewer):
    assert viewer.post("/", {"sample": "1"}).status_code == 403


@pytest.mark.parametrize(("allowed", "status"), [("127.0.0.1", "analyzed"), ("", "failed")])
def test_a_private_address_is_fetched_only_if_allowed(annotator, terms_url, monkeypatch, allowed, status):
    monkeypatch.setenv("CLAUDETTE_FETCH_ALLOWED_HOSTS", allowed)
    assert "Fetching the page" in annotator.post("/", {"url": terms_url}, follow=True).text
    run_jobs()
    assert Document.objects.values_list("name", "status").get() == (terms_url, status)


@settings(max_examples=15, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(name=st.text(st.characters(), max_size=20), repeats=st.sampled_from([1, 300]))
def test_any_name_can_be_stored_and_downloaded(owner, workspace, name, repeats):
    document = submit(workspace, [Submission(f"{name * repeats}.pdf", b"x")])[0].document
    assert document.name.endswith(".pdf") and len(document.name) <= 255
    assert owner.get(f"{document.get_absolute_url()}original/")["Content-Disposition"].startswith(
        "attachment"
    )


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Toggle Navigation\nSkip to main content\n# Acme Terms of Use\nYou must pay.", "Acme Terms of Use"),
        ("1\nYou must pay all the fees.", "You must pay all the fees."),
        ("x" * 500, "Pasted text"),
    ],
)
def test_pasted_text_is_named_by_its_title(annotator, text, name):
    annotator.post("/", {"text": text})
    assert Document.objects.get().name == name


def test_a_renamed_document_is_still_read_and_downloaded_as_its_file(annotator, viewer, document):
    address = document.get_absolute_url()
    assert viewer.post(f"{address}rename/", {"name": "Mine"}).status_code == 403
    for name in ("First.pdf", "Acme", " "):
        annotator.post(f"{address}rename/", {"name": name})
    document.refresh_from_db()
    assert (document.name, document.file_name) == ("Acme", "terms.txt")
    assert viewer.get(f"{address}report/text/").text.startswith("Acme\n")


def test_a_mistyped_address_does_not_drop_the_files(annotator):
    page = annotator.post(
        "/", {"url": "htp:/x", "files": SimpleUploadedFile("a.txt", b"Terms.")}, follow=True
    )
    assert Document.objects.get().name == "a.txt" and "was left out" in page.text


def test_a_long_path_keeps_its_file_s_name(workspace):
    (analysis,) = submit(
        workspace, [Submission("folder/" * 60 + "Acme general terms of sale 2024.pdf", b"x")]
    )
    assert analysis.document.name.endswith("/Acme general terms of sale 2024.pdf")


def test_what_was_left_out_is_told_on_the_page_in_downloads_and_by_the_api(annotator, workspace):
    rtf = rb"{\rtf1 We may {\strike not }close your account at any time and for any reason.\par}"
    accepted = LexborHTMLParser(annotator.get("/").text).css_first("[name=files]").attributes["accept"]
    assert {".odt", ".rtf", ".png", ".jpg"} <= set(accepted.split(","))
    annotator.post("/", {"files": SimpleUploadedFile("terms.rtf", rtf)})
    run_jobs()
    page = f"/documents/{Document.objects.get().pk}/"
    annotator.post(f"{page}again/")
    run_jobs()

    assert Analysis.objects.filter(outcome__in=READ).count() == 2
    assert all(LEFT_OUT in annotator.get(each).text for each in (page, f"{page}report/csv/"))
    assert ApiClient(workspace).get(f"{page}report").json()["remarks"] == [LEFT_OUT]
