import csv
import io
import json
import subprocess
import sys
from datetime import date

import docx
import openpyxl
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from claudette.analysis.exports import FORMATS, ExportError, export, export_batch, printable
from claudette.analysis.exports.characters import pieces
from claudette.analysis.inputs import shared_reader
from claudette.analysis.report import Report, Verdict
from claudette.reading import Source
from claudette.translation import translator
from rationales import CATEGORIES, GROUNDS, GROUPS, legal_basis
from rationales.translations import translated_level_name, translated_rationale
from tests.analysis.exports.reports import (
    ITEMS,
    NOTICE,
    US_ONLY,
    checked_report,
    full_report,
)
from tests.support.factories import make_report

POLISH = "Możemy zamknąć konto bez uprzedzenia: zażółć gęślą jaźń."
READABLE = ["text", "csv", "html", "xlsx", "pdf", "docx"]


def written(format, *reports, **options):
    return b"".join(export(format, reports, **options))


def words_in(format, *reports, **options):
    """What a person who opens the file can read."""
    data = written(format, *reports, **options)
    if format == "pdf":
        text = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data))
    elif format == "xlsx":
        book = openpyxl.load_workbook(io.BytesIO(data))
        text = " ".join(str(cell) for sheet in book for row in sheet.values for cell in row if cell)
    elif format == "docx":
        word = docx.Document(io.BytesIO(data))
        text = " ".join(part.text for part in [*word.paragraphs, *word.comments])
    elif format == "html":
        text = LexborHTMLParser(data).body.text()
    else:
        text = data.decode()
    return " ".join(text.split())


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.mark.parametrize("format", READABLE)
def test_carries_the_finding_its_reason_and_its_provenance(format):
    report = make_report([(POLISH, "TER-24", 3)])
    words = words_in(format, report, day=date(2030, 5, 6), review_status="Signed off by Ola")
    rationale = report.clauses[0].findings[0].rationales[0].text
    for expected in (
        POLISH,
        rationale,
        "Clearly unfair",
        "93/13",
        "en-test",
        "2030-05-06",
        "Signed off by Ola",
    ):
        assert expected in words


@pytest.mark.parametrize("format", READABLE)
def test_a_failed_document_never_looks_clean(format):
    words = words_in(format, Report.failed("a.pdf", "locked", "The PDF needs a password."))
    assert "Not analysed" in words
    assert "The PDF needs a password." in words
    assert "No findings" not in words


@pytest.mark.parametrize("format", READABLE)
def test_a_partial_document_says_what_is_missing(format):
    words = words_in(
        format, make_report(["All is well."], status="partial", notices=["Page 2 was not read."])
    )
    assert "Incomplete" in words
    assert "Page 2 was not read." in words


@pytest.mark.parametrize("format", READABLE)
def test_markup_and_control_characters_stay_harmless_text(format):
    report = make_report(
        [("We <b>may</b> &amp; <img src=x> \x1b[2J\x00\u202e end.", "TER-24", 3)], name="<i>\x07"
    )
    words = words_in(format, report)
    assert "<b>may</b> &amp; <img src=x>" in words
    assert not set(words) & set("\x1b\x00\x07\u202e")


@pytest.mark.parametrize("format", READABLE)
def test_a_rejected_finding_is_shown_as_rejected_and_not_counted(format):
    report = make_report()
    report.flagged[0].findings[0].verdict = Verdict("rejected", "ola@example.org", "2030-01-02")
    words = words_in(format, report)
    assert "Rejected by ola@example.org on 2030-01-02; Claudette had said clearly unfair" in words
    assert "1 of 2 findings reviewed" in words
    assert "Clearly unfair: " not in words
    assert format == "csv" or "0 clearly unfair, 1 potentially unfair" in words


@pytest.mark.parametrize("format", READABLE)
def test_a_persons_own_finding_has_no_score(format):
    report = make_report([(POLISH, "TER-24", 3, 0.77)])
    report.clauses[0].findings[0].verdict = Verdict("added", "Ola", "2030-01-02")
    words = words_in(format, report, day=date(2030, 5, 6))
    assert "Added by Ola" in words
    assert "77" not in words


@pytest.mark.parametrize("format", ["text", "html", "pdf"])
def test_what_a_rule_removed_stays_visible(format):
    report = make_report([(POLISH, "TER-24", 3)])
    [clause] = report.clauses
    clause.removed, clause.findings = clause.findings, []
    clause.removed[0].rules = ["If a clause mentions konto then it is fair."]
    words = words_in(format, report)
    assert "No findings in 1 clause. Rules removed 1 finding." in words
    assert all(part in words.partition("Removed by rules")[2] for part in (POLISH, "mentions konto"))


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", "{=1+1}"])
def test_a_formula_stays_text_in_spreadsheets(text):
    report = make_report([(text, "TER-24", 3)], name=text)
    [row] = csv_rows(written("csv", report))
    assert not any(cell.strip().startswith(tuple("=+-@")) for cell in row.values())
    book = openpyxl.load_workbook(io.BytesIO(written("xlsx", report)))
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    assert book["Findings"]["H2"].value == printable(text)


def test_csv_has_a_row_for_each_finding_and_for_each_document_without_one():
    reports = [
        make_report(),
        make_report(["Fine."], name="fine.txt"),
        Report.failed("bad", "empty", "Empty."),
    ]
    rows = csv_rows(b"".join(export_batch("csv", zip(["a", "b", None], reports, strict=True))))
    assert [(row["custom_id"], row["status"], row["category"], row["level"]) for row in rows] == [
        ("a", "analyzed", "unilateral_termination", "3"),
        ("a", "analyzed", "limitation_of_liability", "2"),
        ("b", "analyzed", "", ""),
        ("", "failed", "", ""),
    ]


def test_a_json_line_is_the_report_on_one_line():
    report = checked_report(["One\u2028two\x85three\nfour."])
    [line] = written("jsonl", report).decode().splitlines()
    assert Report.from_json(line) == report
    assert json.loads(next(export_batch("jsonl", [('a"b', report)]))) == json.loads(line) | {
        "custom_id": 'a"b'
    }


@pytest.mark.parametrize("format", ["text", "jsonl", "csv"])
def test_a_report_is_written_before_the_next_is_asked_for(format):
    reports = iter([make_report(), make_report()])
    next(chunk for chunk in export(format, reports) if b"close your account" in chunk)
    assert len(list(reports)) == 1


def test_text_fits_the_width_and_is_coloured_only_on_request():
    plain = written("text", make_report(), Report.failed("b", "empty", "Empty."), width=60).decode()
    assert max(map(len, plain.splitlines())) <= 60
    assert "\x1b" not in plain
    assert "1 not analysed." in " ".join(plain.split())
    assert b"\x1b[1;31mClearly" in written("text", make_report(), colour=True)


def test_html_loads_nothing_and_its_links_lead_somewhere():
    page = LexborHTMLParser(written("html", make_report(), make_report()))
    assert not page.css("script, link, [src]")
    ids = [node.id for node in page.css("[id]")]
    assert len(ids) == len(set(ids))
    assert {link.attributes["href"][1:] for link in page.css("a[href^='#']")} == set(ids)


def test_word_comments_sit_on_their_clauses_in_the_whole_contract():
    report = make_report()
    word = docx.Document(io.BytesIO(written("docx", report)))
    assert [p.text for p in word.paragraphs if p.text][-len(report.clauses) :] == [
        c.text for c in report.clauses
    ]
    commented = [p.text for p in word.paragraphs if p._p.xpath("w:commentRangeStart")]
    assert commented == [clause.text for clause in report.flagged]
    titles = [comment.paragraphs[0].text for comment in word.comments]
    assert titles == [
        "1. Clearly unfair: Unilateral termination",
        "2. Potentially unfair: Limitation of liability",
    ]


def test_a_clause_longer_than_a_page_fits_in_a_pdf():
    assert "finally" in words_in("pdf", make_report([("We may " + "stop " * 3000 + "finally.", "TER-24", 3)]))


@pytest.mark.parametrize("format", [name for name, format in FORMATS.items() if not format.needs_original])
def test_no_documents_make_a_file_without_findings(format):
    assert b"Clearly unfair:" not in written(format)


@pytest.mark.parametrize(("format", "count"), [("docx", 2), ("marked-pdf", 2), ("docx", 0), ("rtf", 1)])
def test_a_wrong_call_is_refused_at_once(format, count):
    with pytest.raises(ExportError, match=format):
        export(format, [make_report()] * count)


def test_streaming_formats_import_no_office_library():
    program = (
        "import sys; from claudette.analysis.exports import export;"
        "[list(export(format, [])) for format in ('text', 'csv', 'jsonl')];"
        "sys.exit(bool({'reportlab', 'docx', 'xlsxwriter', 'pypdf', 'jinja2', 'django'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(), st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40))))
def test_highlighting_marks_exactly_the_spans_and_loses_nothing(text, spans):
    letters = [(letter, marked) for run, marked in pieces(text, 5, spans) for letter in run]
    expected = [any(start <= 5 + index < end for start, end in spans) for index in range(len(text))]
    assert letters == list(zip(printable(text), expected, strict=True))


@pytest.mark.parametrize("format", READABLE)
def test_safeguards_scope_lists_and_the_ground_s_law_are_told(format):
    words = words_in(format, full_report())
    for expected in (
        f"You are told beforehand. “{NOTICE}”",
        "No right to leave without cost",
        "Set aside as out of scope",
        US_ONLY,
        "injury or death",
        "model-written",
        legal_basis("PRICE-0")[0].label,
        GROUPS["changes"],
        f"{len(CATEGORIES)} of {len(CATEGORIES)} categories",
    ):
        assert expected in words.replace(" │", "")
    assert format == "csv" or "1 clearly unfair, 1 potentially unfair. 1 finding was set aside." in words


def test_the_law_is_the_ground_s_and_not_the_category_s():
    ground = next(g for c in CATEGORIES.values() for g in c.grounds if g.legal_basis != c.legal_basis)
    [row] = csv_rows(written("csv", checked_report([("A term.", ground.id, 2)])))
    assert row["legal_basis"] == "; ".join(law.label for law in ground.legal_basis)


def test_the_worst_heading_comes_first_and_what_is_set_aside_has_no_level():
    rows = csv_rows(written("csv", full_report()))
    assert [(row["number"], row["category"], row["level"], row["set_aside"]) for row in rows] == [
        ("1", "limitation_of_liability", "3", ""),
        ("2", "price_change", "2", ""),
        ("3", "arbitration", "", "out_of_scope"),
    ]
    assert rows[0]["covers"] == " | ".join(ITEMS)


@pytest.mark.parametrize("format", READABLE)
def test_near_misses_are_given_on_request(format):
    assert "Near miss" not in words_in(format, full_report())
    assert "Near miss" in words_in(format, full_report(), near_misses=True)


@pytest.mark.parametrize("format", READABLE)
def test_what_was_not_checked_never_looks_fair(format):
    old = Report.from_json(make_report(["All is well."], checked=[], engine=None).to_json())
    unchecked = (
        words_in(format, old).partition("Not checked, so nothing is known about:")[2].partition(".")[0]
    )
    assert "Penalty" in unchecked and "Arbitration" not in unchecked


@pytest.mark.parametrize("format", READABLE)
def test_a_report_is_worded_in_the_reader_s_language(format):
    report = checked_report([(POLISH, "TER-24", 3)])
    words = words_in(format, report, language="de")
    reason = translated_rationale("TER-24", GROUNDS["TER-24"].text, "de")
    assert reason in words and GROUNDS["TER-24"].text not in words
    assert translated_level_name(3, "de").lower() in words.lower()
    assert format == "csv" or translator("de").gettext("Legal basis") in words


def test_a_cell_too_long_for_a_workbook_says_that_it_was_cut():
    book = openpyxl.load_workbook(io.BytesIO(written("xlsx", make_report([("😀 " * 20_000, "TER-24", 3)]))))
    cell = book["Findings"]["H2"].value
    assert "Cut short" in cell and len(cell.encode("utf-16-le")) <= 2 * 32_767


def test_word_comments_have_ids_of_their_own():
    word = docx.Document(io.BytesIO(written("docx", full_report())))
    anchors = word.element.xpath("//w:commentRangeStart/@w:id")
    assert sorted(map(int, anchors)) == [comment.comment_id for comment in word.comments] == [0, 1, 2]


@pytest.mark.parametrize("format", READABLE)
def test_remarks_on_the_reading_are_passed_on(format):
    reading = shared_reader().read(Source("a.html", b"<p>We may <del>not </del>close your account.</p>"))
    report = Report.unjudged("a.html", reading)
    assert report.remarks[0] in words_in(format, report)
