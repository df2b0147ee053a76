import csv
import io
import json
from datetime import datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from claudette.documents.reports import load_report
from claudette.portfolio.deleting import delete_documents
from claudette.review.answers import Aside, Label
from claudette.review.models import Item, Judgement
from claudette.review.records import MAX_RECORDS, Record, read_records, write_csv, write_jsonl
from claudette.review.settled import settled_judgements
from rationales import CATEGORIES, FIRST_RELEASE_CATEGORIES
from tests.review.conftest import twin_lists
from tests.support.factories import TERMS, make_document, make_report
from tests.support.judgements import judge_clause, levels_of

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
    judge_clause(
        annotator.user, '=SUM(A1) "Zażółć",\r\ngęślą; jaźń', language="pl", jurisdiction=(3, "J-999")
    )


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_a_round_trip_into_another_workspace_changes_nothing(expert, stranger, workspace, judged, format):
    def records(client):
        return [json.loads(line) for line in export(client).splitlines()]

    def lessons(where):
        return [
            (each.item.text, levels_of(each), each.rationale_ids, each.audit)
            for each in settled_judgements(where)
        ]

    page = upload(stranger, export(expert, format))

    assert "Imported 5 judgements" in page and "J-999" in page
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


def decisions(document):
    findings = [finding for clause in load_report(document).clauses for finding in clause.findings]
    return [finding.verdict and finding.verdict.decision for finding in findings]


def as_first_exported(data):
    """Without what exports have gained since the first release."""
    later = ("set_aside", "list_items", "heading", "document_digest")
    rows = [json.loads(line) for line in data.splitlines()]
    return "\n".join(json.dumps({key: row[key] for key in row if key not in later}) for row in rows)


@pytest.mark.parametrize("upload_first", [True, False])
@pytest.mark.parametrize(("names", "older"), [("abc", False), ("abc", True), ("aaa", False)])
def test_verdicts_return_to_their_own_versions(expert, stranger, workspace, names, older, upload_first):
    def versions(where):
        reports = [make_report([*TERMS, f"Version {n}."], name) for n, name in enumerate(names)]
        return [make_document(where, report) for report in reports]

    ours, other = versions(workspace), stranger.user.memberships.get().workspace
    judge_clause(expert.user, ours[2].clauses.get(position=2), unilateral_termination=(3,))
    judge_clause(expert.user, ours[1].clauses.get(position=2))
    theirs = versions(other) if upload_first else None
    upload(stranger, as_first_exported(export(expert)) if older else export(expert))
    theirs = theirs or versions(other)
    stranger.post("/review/data/delete-imported/")

    assert [decisions(each)[0] for each in theirs] == ["rejected", "rejected", "confirmed"]
    assert [each.review_items.count() for each in theirs] == [0, 1, 1]
    assert not Item.objects.filter(disputed=True).exists()


def test_imports_that_a_report_uses_are_not_offered_for_deletion(expert, workspace, document):
    upload(expert, f'text,unfair,document\n"{TERMS[2][0]}",,another.txt\nUnknown words.,,another.txt')
    assert "1 imported judgement is used by no" in expert.get("/review/data/").text
    expert.post("/review/data/delete-imported/")

    assert (Item.objects.count(), decisions(document)) == (1, ["rejected", None])


def test_a_row_with_only_the_nearest_lead_in_finds_its_clause_unless_it_has_a_twin(expert, workspace):
    alone = twin_lists()
    del alone.clauses[3:]
    alone.source = "alone.txt"
    documents = [make_document(workspace, report) for report in (alone, twin_lists())]
    row = "(i) at any time and for any reason;,,(a) terminate the account:"
    upload(expert, f"text,unfair,lead_in,document\n{row},terms.txt")
    assert decisions(documents[1]) == [None, None]

    upload(expert, f"text,unfair,lead_in,document\n{row},alone.txt")
    assert decisions(documents[0]) == ["rejected"]


@pytest.mark.parametrize(("cell", "levels"), [("", {}), ("jurisdiction 2", {"jurisdiction": 2})])
def test_a_row_that_was_edited_is_the_importers_ruling(annotator, expert, workspace, document, cell, levels):
    judge_clause(annotator.user, document.clauses.get(position=2), unilateral_termination=(3,))
    header, row = csv.reader(io.StringIO(export(expert, "csv").decode("utf-8-sig")))
    row[header.index("unfair")] = cell
    csv.writer(edited := io.StringIO()).writerows([header, row])

    assert "1 edited row is now your ruling" in upload(expert, edited.getvalue())
    assert "1 had been imported before" in upload(expert, edited.getvalue())
    assert ([levels_of(each) for each in settled_judgements(workspace)], decisions(document)[0]) == (
        [levels],
        "rejected",
    )


@pytest.mark.parametrize(
    ("fair", "covered"),
    [("", FIRST_RELEASE_CATEGORIES), ("arbitration", ["arbitration"]), ("all", CATEGORIES)],
)
def test_a_row_speaks_only_of_the_categories_that_its_writer_knew(expert, workspace, fair, covered):
    upload(expert, f"text,unfair,fair\nA,,{fair}")

    assert settled_judgements(workspace)[0].labels == dict.fromkeys(covered, False)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Z wyjątkiem winy.", "cp1250"), ("Wir dürfen kündigen.", "cp1252"), ("Perché è così.", "cp1252")],
)
def test_a_few_accents_among_english_rows_keep_their_letters(text, encoding):
    sheet = (
        f"text,unfair\n{text},\n" + "We may close your account at any time.,unilateral_termination 3\n" * 9
    )

    assert read_records(sheet.encode(encoding))[2].text == text


@pytest.mark.parametrize("between", ["; ", "\n", "\r\n", ", ", " "])
def test_two_categories_in_one_cell_are_both_read(between):
    (record,) = read_records(f'text,unfair\nA,"arbitration 2 A-1{between}jurisdiction 3"'.encode()).values()

    assert record.unfair == {"arbitration": Label(2, ("A-1",)), "jurisdiction": Label(3)}


@pytest.mark.parametrize(
    ("written", "beside"),
    [
        ("2025-03-04", ""),
        ("04.03.2025", ""),
        ("4 March 2025", ""),
        ("45720", ""),
        ("3/4/2025 0:00", "3/24/2025 15:39"),
        ("4/3/2025", "24/3/2025"),
    ],
)
def test_dates_and_truths_are_read_as_spreadsheets_write_them(written, beside):
    first, second = read_records(
        f"text,unfair,created_at,audit\nA,,{written},WAHR\nB,,{beside},FAŁSZ".encode()
    ).values()

    assert (first.created_at, first.audit, second.audit) == (datetime(2025, 3, 4), True, False)


def test_a_formula_stays_text_in_a_spreadsheet(expert, judged):
    assert b"\n\"'=SUM(A1)" in export(expert, "csv")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.text("'=-@ \t\r\n\",;aż\u2028", min_size=1).filter(str.strip),
    st.sampled_from([write_csv, write_jsonl]),
)
def test_any_text_survives_either_format(text, write):
    record = Record(
        text=text,
        author=text[:50] + "x",
        unfair={"arbitration": Label(2, ("A-1",))},
        set_aside={"jurisdiction": Aside("out_of_scope")},
    )

    assert list(read_records(b"".join(write([record]))).values()) == [record]


@pytest.mark.parametrize(
    "data",
    [
        SHEET.encode("utf-8-sig"),
        SHEET.replace("\n", "\r\n").encode("utf-16"),
        SHEET.replace(",u", ";u").replace(".,", ".;").encode(),
        SHEET.replace(",u", ", u").encode(),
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
        (SHEET + "A,arbitration\n", "Line 4: Write"),
        (SHEET + 'A,"arbitration 2\njurisdiction"\n', "has no rationale “jurisdiction”"),
        ("text,unfair,created_at\nA,,1/4/2025 15:39\n", "Line 2: “1/4/2025 15:39” is not clearly one time"),
        ("text,unfair,audit\nA,,maybe\n", "“audit” cannot be “maybe”"),
        (SHEET + "A,nonsense 2\n", "Line 4: There is no category"),
        (SHEET + "A,arbitration 2 TER-24\n", "Line 4: The category arbitration has no rationale"),
        (SHEET + "A, with a comma,\n", "Line 4"),
        (SHEET + '"A,\n', "quotation marks"),
        ('{"text": "A"}', "The field “unfair” is missing"),
        ('{"text": " ", "unfair": {}}', "text is empty"),
        ('{"text": "A\\u0000", "unfair": {}}', "Line 1"),
        ('{"text": "A", "unfair": {}, "created_at": "2999-01-01T00:00:00Z"}', "in the past"),
        ('{"text": "A", "unfair": {"arbitration": {"level": 2}}, "fair": ["arbitration"]}', "both"),
        ('{"text": "A", "unfair": {}}\n{"text":' + "[" * 50_000, "Line 2: This is not a JSON object"),
        ("text,unfair\n" + "A,\n" * (MAX_RECORDS + 1), "more than 25,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_faulty_file_imports_nothing_and_says_why(expert, data, cause):
    assert cause in upload(expert, data)
    assert not Judgement.objects.exists()
