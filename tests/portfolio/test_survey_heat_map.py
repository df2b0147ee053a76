import csv
import io
from datetime import date

import pytest
from selectolax.lexbor import LexborHTMLParser

from claudette.analysis.report import Report
from claudette.documents.submitting import Submission, submit
from claudette.portfolio.models import Service
from claudette.portfolio.versions import add_version
from rationales import FIRST_RELEASE_CATEGORIES
from tests.analysis.exports.reports import checked_report
from tests.support.factories import make_document

CLOSE = ("We may close your account for any reason.", "TER-24", 3)
NOT_LIABLE = ("We are not liable for anything.", "LTD-1", 2)


@pytest.fixture
def contracts(workspace):
    reports = [
        checked_report([CLOSE], "closer"),
        checked_report([NOT_LIABLE] * 2, "Excluder"),
        checked_report(["Be kind."], "fair"),
        checked_report(["Be kind."], "partial", status="partial", notices=["Page 2 was not read."]),
        Report.failed("unread", "empty", "Empty."),
    ]
    return {report.source: make_document(workspace, report) for report in reports}


def rows(client, **parameters):
    page = LexborHTMLParser(client.get("/portfolio/", parameters).content)
    return {row.css_first("th a").text(): row for row in page.css(".heat tbody tr")}


@pytest.mark.parametrize(
    ("sort", "first"),
    [
        ("", ["Excluder", "closer"]),
        ("-", ["fair", "closer", "Excluder"]),
        ("name", ["closer", "Excluder", "fair"]),
        ("-name", ["unread", "partial"]),
        ("date", ["unread", "partial"]),
        ("unilateral_termination", ["closer"]),
        ("no_such_column", ["Excluder", "closer"]),
    ],
)
def test_sorts_and_never_ranks_an_unread_contract_as_the_fairest(viewer, contracts, sort, first):
    assert list(rows(viewer, sort=sort))[: len(first)] == first


@pytest.mark.parametrize(
    ("filters", "names"),
    [
        ({"q": "EXCL"}, ["Excluder"]),
        ({"category": "limitation_of_liability"}, ["Excluder"]),
        ({"clearly": "on"}, ["closer"]),
        ({"category": "limitation_of_liability", "clearly": "on"}, []),
    ],
)
def test_filters(viewer, contracts, filters, names):
    assert list(rows(viewer, **filters)) == names


def test_what_was_not_read_does_not_look_clean(viewer, contracts):
    shown = rows(viewer)
    assert "Nothing is known" in shown["unread"].text()
    assert "incomplete" in shown["partial"].text()
    assert "–" not in shown["partial"].text()


def test_a_cell_leads_to_its_clauses(viewer, contracts):
    link = rows(viewer)["Excluder"].css_first("a.cell.level-2")
    hits = LexborHTMLParser(viewer.get(link.attributes["href"]).content).css(".hit blockquote")
    assert (link.text(), [hit.text() for hit in hits]) == ("2", [NOT_LIABLE[0]] * 2)


def test_a_service_is_one_row_with_its_latest_version(viewer, workspace, contracts):
    service = Service.objects.create(workspace=workspace, name="Acme")
    add_version(service, contracts["closer"])
    add_version(service, contracts["Excluder"], service.created_at.date().replace(year=2001, day=1))
    shown = rows(viewer)
    assert set(shown) == {"Acme", "fair", "partial", "unread"}
    assert shown["Acme"].css_first("a.cell.level-3").text() == "1"


def test_downloads_what_is_shown(viewer, contracts):
    response = viewer.get("/portfolio/", {"download": "csv", "clearly": "on"})
    [row] = csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig")))
    assert (row["source"], row["clause"]) == ("closer", CLOSE[0])


def test_a_stranger_sees_none_of_it(stranger, contracts):
    assert rows(stranger) == {}
    assert b"closer" not in stranger.get("/portfolio/", {"download": "csv"}).getvalue()
    assert stranger.get(f"/documents/{contracts['closer'].pk}/standing/").status_code == 404


def test_standing_counts_only_other_fully_read_contracts(viewer, contracts):
    shown = viewer.get(f"/documents/{contracts['closer'].pk}/standing/").context["rows"]
    places = {topic.name: place for topic, place in shown}
    total, termination = places["All findings"], places["Unilateral termination"]
    assert (total.own, sorted(total.others), total.fewer) == (1, [0, 2], 1)
    assert (termination.own, termination.fewer, termination.with_any) == (1, 2, 0)
    assert b"No. 2 of 3 contracts" in viewer.get(contracts["closer"].get_absolute_url()).content
    assert b"not fully read" in viewer.get(f"/documents/{contracts['partial'].pk}/standing/").content


def test_a_category_that_was_not_checked_never_looks_fair(viewer, workspace, contracts):
    old = make_document(
        workspace, checked_report(["Be kind."], "old", checked=sorted(FIRST_RELEASE_CATEGORIES))
    )
    shown = rows(viewer, open="heading:money")
    assert [cell.text() for cell in shown["old"].css("td")[1:]] == ["?"] * 3
    assert [cell.text() for cell in shown["fair"].css("td")[1:]] == ["–"] * 3
    for sort in ("-", "-penalty", "-heading:disputes"):
        assert "old" not in list(rows(viewer, sort=sort))[:3]
    assert "1 contract was not checked" in viewer.get("/portfolio/search/", {"category": "penalty"}).text
    assert "No. " not in viewer.get(old.get_absolute_url()).text


@pytest.mark.parametrize("newest", ["unread", "waiting"])
def test_a_newest_version_that_is_unread_does_not_hide_its_service(viewer, workspace, contracts, newest):
    (waiting,) = submit(workspace, [Submission("waiting", b"Terms.")])
    service = Service.objects.create(workspace=workspace, name="Acme")
    add_version(service, contracts["closer"], date(2020, 1, 1))
    add_version(service, contracts.get(newest, waiting.document))
    row = rows(viewer)["Acme"]
    assert row.css_first("a.cell.level-3") and "newer version" in row.text()
    assert "close your account" in viewer.get("/portfolio/search/", {"level": 3}).text


def test_a_name_is_found_in_any_case(viewer, workspace):
    make_document(workspace, checked_report(["Be kind."], "Änderungen (2).txt"))
    assert list(rows(viewer, q="änderungen (2)")) == ["Änderungen (2).txt"]
    assert len(viewer.get("/", {"q": "änderungen"}).context["page"]) == 1
