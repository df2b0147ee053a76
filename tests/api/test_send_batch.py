import base64
import csv
import io
import json
from zipfile import ZIP_BZIP2

import pytest
from click.testing import CliRunner
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claudette.api import limits
from claudette.api.entries import from_archive
from claudette.commands import analyze
from claudette.documents.models import Document
from claudette.reading.document import ReadError
from tests.api.clients import TERMS, counts, problem, texts, upload, zipped
from tests.support.factories import run_jobs

FILES = {
    "plain.txt": TERMS.encode(),
    "windows.txt": TERMS.replace("\n", "\r\n").encode("utf-16"),
    "żółć.md": f"# {TERMS}".encode(),
    "page.html": b"<p>" + TERMS.replace("\n\n", "</p><p>").encode(),
    "empty.txt": b"",
    "cut.pdf": b"%PDF-1.7\n1 0 obj",
}


def codes(results):
    return {report["custom_id"]: report["error"] and report["error"]["code"] for report in results}


def test_results_equal_the_commands_however_the_files_are_sent(api, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in FILES.items():
        (tmp_path / name).write_bytes(data)
    printed = CliRunner().invoke(analyze.command, ["--format=jsonl", *FILES]).stdout
    expected = [json.loads(line) for line in printed.splitlines()]
    assert any(clause["findings"] for clause in expected[0]["clauses"])

    encoded = [{"filename": name, "content_base64": base64.b64encode(FILES[name]).decode()} for name in FILES]
    encoded[0] = {"filename": "plain.txt", "text": TERMS}
    responses = [
        api.send("/batches", {"documents": encoded}),
        api.post("/batches", {"files": [upload(*file) for file in FILES.items()]}),
        api.post("/batches", {"file": upload("all.ZIP", zipped(FILES))}),
        api.post("/batches", zipped(FILES), "application/zip"),
    ]
    run_jobs()
    for response in responses:
        assert (response.json()["status"], counts(response.json())) == ("queued", {"queued": 6})
        assert api.results(response["Location"]) == [
            each | {"custom_id": each["source"]} for each in expected
        ]
        batch = api.get(response["Location"]).json()
        assert (batch["status"], counts(batch)["failed"]) == ("completed", 2)


def test_a_bad_document_fails_alone(api, receiver):
    receiver.page = TERMS.encode()
    batch = api.start(
        {"custom_id": "good", "text": TERMS + "\ud800", "note": "ours"},
        {"custom_id": "fetched", "url": receiver.url},
        {"custom_id": "nothing"},
        {"custom_id": "both", "text": TERMS, "url": receiver.url},
        {"custom_id": "base64", "content_base64": "not base64!"},
        {"custom_id": "blank", "text": " "},
        {"custom_id": "scheme", "url": "terms.txt"},
    )
    assert list(codes(api.results(batch))) == ["nothing", "both", "base64"]
    assert api.get(f"{batch}/results")["Batch-Status"] == "queued"
    run_jobs()
    assert codes(api.results(batch)) == {
        **dict.fromkeys(["good", "fetched"]),
        **dict.fromkeys(["nothing", "both", "base64"], "invalid_document"),
        "blank": "empty",
        "scheme": "bad_url",
    }


def test_results_come_as_csv_in_which_a_formula_stays_text(api):
    batch = api.start({"custom_id": "=1+1", "text": TERMS}, {"custom_id": "unread"})
    run_jobs()
    response = api.get(f"{batch}/results", {"format": "csv"})
    rows = csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig")))
    assert response.streaming and {row["custom_id"] for row in rows} == {"'=1+1", "unread"}


def test_a_zip_gives_its_documents_and_not_its_litter(api):
    litter = ["a/", "__MACOSX/a/._b.txt", "a/.DS_Store", "Thumbs.db", "~$terms.docx", ".git/config"]
    mac = zipped({**dict.fromkeys(litter, ""), "a\\b.txt": "", "../up.txt": "", "XX.txt": ""})
    files = [
        upload("mac.zip", mac.replace(b"XX.txt", "ż.txt".encode())),
        upload("cut.zip", mac[:100]),
        upload("bzip.zip", zipped({"c.txt": TERMS}, ZIP_BZIP2)),
    ]
    batch = api.post("/batches", {"files": files})["Location"]
    assert codes(api.results(batch)) == {"cut.zip": "damaged", "c.txt": "unsupported_format"}
    waiting = Document.objects.filter(status="pending").values_list("name", flat=True)
    assert set(waiting) == {"a/b.txt", "../up.txt", "ż.txt"}


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(st.integers(0, 400), st.integers(0, 255), min_size=1, max_size=4))
def test_a_damaged_zip_never_gives_wrong_text(damage):
    data = bytearray(zipped({"a.txt": TERMS}))
    for place, byte in damage.items():
        data[place % len(data)] = byte
    try:
        assert all(entry.read() == TERMS.encode() for entry in from_archive(io.BytesIO(data)))
    except ReadError as error:
        assert "ZIP" in error.message


@pytest.mark.parametrize(
    ("body", "content_type", "expected"),
    [
        (b'{"documents": [', "application/json", (400, "malformed")),
        (b"[" * 100_000, "application/json", (400, "malformed")),
        (b'{"documents": []}', "application/json", (422, "invalid")),
        (b'{"documents": [{"custom_id": "a\\u0000"}]}', "application/json", (422, "invalid")),
        (b'{"documents": [{"custom_id": "a\\ud800"}]}', "application/json", (422, "invalid")),
        (json.dumps({"documents": texts(1) * 2}), "application/json", (409, "duplicate_custom_id")),
        (json.dumps({"documents": [{}] * 10_001}), "application/json", (422, "invalid")),
        (b"no zip", "application/zip", (400, "damaged")),
        (zipped({}), "application/zip", (400, "empty")),
        (b"x", "multipart/form-data", (400, "malformed")),
        (b"x", "text/plain", (415, "unsupported_type")),
    ],
    ids=lambda value: "" if not isinstance(value, tuple) else value[1],
)
def test_what_is_no_batch_is_refused_and_nothing_is_stored(api, body, content_type, expected):
    assert problem(api.generic("POST", "/batches", body, content_type)) == expected
    assert not Document.objects.exists()


def test_limits_hold_for_what_a_zip_unpacks_to(api, monkeypatch):
    monkeypatch.setattr(limits, "FILES_BYTES", 10_000)
    monkeypatch.setattr(limits, "BATCH_DOCUMENTS", 2)
    for body in (zipped({"a": "a" * 10_001}), zipped(dict.fromkeys("abc", "")), b"x" * 10_001):
        assert problem(api.post("/batches", body, "application/zip")) == (413, "too_large")


def test_an_upload_that_is_cut_off_makes_no_batch_of_what_arrived(api):
    body = encode_multipart(BOUNDARY, {"files": [upload(name, TERMS) for name in "abc"]})
    cut = {"wsgi.input": io.BytesIO(body[:-200])}
    assert problem(api.generic("POST", "/batches", body, MULTIPART_CONTENT, **cut)) == (400, "malformed")


def test_a_part_that_is_no_file_is_not_dropped_in_silence(api):
    response = api.post("/batches", {"files": upload("a.txt", TERMS), "more": TERMS})
    assert problem(response) == (422, "invalid") and "body.more" in response.json()["detail"]


def test_one_version_of_the_memory_serves_the_whole_batch(api):
    before = api.start(*texts(2))
    assert api.send("/rationales/TER-24/retire").json()["retired"]
    after = api.start(*texts(1))
    run_jobs()
    first, second, later = (report["memory"] for report in api.results(before) + api.results(after))
    assert first == second != later
