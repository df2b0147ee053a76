import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from claudette.documents.deleting import delete_documents
from claudette.documents.reports import load_report
from claudette.review.answers import Label
from claudette.review.models import Item, Judgement
from claudette.review.records import MAX_RECORDS, Record, read_records, write_csv, write_jsonl
from claudette.review.settled import settled_judgements
from tests.support.factories import make_document
from tests.support.judgements import judge_clause

SHEET = 'text,unfair\n"Możemy zamknąć konto, kiedy chcemy.",unilateral_termination 3 TER-24\nWrite to us.,\n'


def export(client, format="jsonl"):
    return client.get(f"/review/data/judgements.{format}").getvalue()


def upload(client, data):
    data = data.encode() if isinstance(data, str) else data
    return client.post("/review/data/import/", {"file": SimpleUploadedFile("f", data)}, follow=True).text


@pytest.fixture
def judged(annotator, colleague, expert, document):
    close, liable = (document.clauses.get(position=position) for position in (2, 4))
    judge_clause(annotator.user, close, unilateral_termination=(3, "TER-24", "TER-2"), arbitration=(2,))
    judge_clause(colleague.user, close)
    judge_clause(expert.user, close, kind="ruling", unilateral_termination=(2, "TER-24"))
    judge_clause(annotator.user, liable, audit=True)
    judge_clause(annotator.user, '=SUM(A1) "Zażółć",\r\ngęślą; jaźń', language="pl", jurisdiction=(3, "J-0"))


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_a_round_trip_into_another_workspace_changes_nothing(expert, stranger, workspace, judged, format):
    def records(client):
        return [json.loads(line) | {"document_id": None} for line in export(client).splitlines()]

    def lessons(where):
        return [
            (each.text, each.levels, each.rationale_ids, each.audit) for each in settled_judgements(where)
        ]

    page = upload(stranger, export(expert, format))

    assert "Imported 5 judgements" in page and "J-0" in page
    assert records(stranger) == records(expert)
    assert lessons(stranger.user.memberships.get().workspace) == lessons(workspace)
    assert "Imported 0 judgements. 5 had been" in upload(stranger, export(expert, format))


def test_an_export_restores_verdicts_after_the_document_is_uploaded_again(expert, workspace, judged):
    saved = export(expert)
    delete_documents(workspace, workspace.documents.all(), None)
    again = make_document(workspace)
    upload(expert, saved)

    assert [clause.findings[0].verdict.decision for clause in load_report(again).flagged] == [
        "confirmed",
        "rejected",
    ]
    assert again.review_items.count() == 2
    expert.post("/review/data/delete-imported/")
    assert Item.objects.count() == 2


def test_a_formula_stays_text_in_a_spreadsheet(expert, judged):
    assert b"\n\"'=SUM(A1)" in export(expert, "csv")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.text("'=-@ \t\r\n\",;aż\u2028", min_size=1).filter(str.strip),
    st.sampled_from([write_csv, write_jsonl]),
)
def test_any_text_survives_either_format(text, write):
    record = Record(text=text, author=text[:50] + "x", unfair={"arbitration": Label(2, ("A-1",))})

    assert list(read_records(b"".join(write([record]))).values()) == [record]


@pytest.mark.parametrize(
    "data",
    [
        SHEET.encode("utf-8-sig"),
        SHEET.replace("\n", "\r\n").encode("utf-16"),
        SHEET.replace(",u", ";u").replace(".,", ".;").encode(),
        f"My labels\n\n{SHEET},\n".replace("text,unfair", "Text , Unfair").encode(),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(data):
    assert list(read_records(data).values()) == list(read_records(SHEET.encode()).values())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "header row"),
        ("text,label\nA,b\n", "header row"),
        (SHEET + "A,arbitration\n", "Line 4: write"),
        (SHEET + "A,nonsense 2\n", "Line 4: There is no category"),
        (SHEET + "A,arbitration 2 TER-24\n", "Line 4: The category arbitration has no rationale"),
        (SHEET + "A, with a comma,\n", "Line 4"),
        (SHEET + '"A,\n', "quotation marks"),
        ('{"text": "A"}', "missing required field `unfair`"),
        ('{"text": " ", "unfair": {}}', "text is empty"),
        ('{"text": "A\\u0000", "unfair": {}}', "Line 1"),
        ('{"text": "A", "unfair": {}, "created_at": "2999-01-01T00:00:00Z"}', "in the past"),
        ('{"text": "A", "unfair": {"arbitration": {"level": 2}}, "fair": ["arbitration"]}', "both"),
        ('{"text": "A", "unfair": {}}\n{"text":' + "[" * 50_000, "Line 2 is not a JSON object"),
        ("text,unfair\n" + "A,\n" * (MAX_RECORDS + 1), "more than 25,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_faulty_file_imports_nothing_and_says_why(expert, data, cause):
    assert cause in upload(expert, data)
    assert not Judgement.objects.exists()
