from datetime import date
from urllib.parse import urlencode

import pytest
from selectolax.lexbor import LexborHTMLParser

from claudette.portfolio import search
from claudette.portfolio.models import Service
from claudette.portfolio.versions import add_version
from tests.analysis.exports.reports import full_report
from tests.support.factories import make_document, make_report

CLOSE = "We may terminate and/or suspend your account."
NOT_LIABLE = "We are not liable for third-party data; see example.com."
POLISH = "Żadne opłaty nie podlegają zwrotowi po 30 dniach."
NOTICE = "Your account’s termination is not notified to <b>you</b>."


def search_in_steps(monkeypatch, size):
    for limit in ("_SAMPLE", "_FINDINGS", "_READS", "_SCAN"):
        monkeypatch.setattr(search, limit, size)


@pytest.fixture(params=["at once", "in steps"])
def clauses(request, workspace, monkeypatch):
    if request.param == "in steps":
        search_in_steps(monkeypatch, 1)
    return make_document(
        workspace, make_report([(CLOSE, "TER-24", 3), (NOT_LIABLE, "LTD-1", 2), POLISH, NOTICE])
    )


def found(client, **parameters):
    """The hits on all pages."""
    hits, query = [], f"?{urlencode(parameters)}"
    while query:
        page = LexborHTMLParser(client.get(f"/portfolio/search/{query}").content)
        hits += [hit.text() for hit in page.css(".hit blockquote")]
        query = (onward := page.css_first(".pager a")) and onward.attributes["href"]
    return hits


def test_finds_by_words_category_and_rationale(viewer, clauses):
    for parameters, expected in [
        ({"q": "TERMINAT account"}, [NOTICE, CLOSE]),
        ({"q": '"is not"'}, [NOTICE]),
        ({"q": "“not is”"}, []),
        ({"q": "or"}, [CLOSE]),
        ({"q": "you"}, [NOTICE]),
        ({"q": "third-party example"}, [NOT_LIABLE]),
        ({"q": "account's"}, [NOTICE]),
        ({"q": "żadne 30"}, [POLISH]),
        ({"q": "3"}, []),
        ({"q": "account", "category": "unilateral_termination"}, [CLOSE]),
        ({"rationale": "LTD-1"}, [NOT_LIABLE]),
        ({"level": 3}, [CLOSE]),
        ({"q": "liable & ( | :* ' \\"}, [NOT_LIABLE]),
    ]:
        assert found(viewer, **parameters) == expected, parameters


def test_a_stranger_finds_nothing(stranger, clauses):
    assert found(stranger, q="account") == found(stranger, document=clauses.pk) == []


@pytest.mark.parametrize("parameters", [{"q": "a\0"}, {"document": "x"}, {"level": 9}, {"before": "9" * 30}])
def test_bad_input_gets_a_message(viewer, parameters):
    assert b"notice error" in viewer.get("/portfolio/search/", parameters).content


def test_earlier_versions_are_searched_on_request(viewer, workspace, clauses):
    service = Service.objects.create(workspace=workspace, name="Acme")
    add_version(service, clauses, date(2020, 1, 1))
    add_version(service, make_document(workspace, make_report(["Be kind."])))
    assert found(viewer, q="liable") == []
    assert found(viewer, q="liable", earlier="on") == [NOT_LIABLE]


@pytest.mark.parametrize("step", [12, 1000])
def test_pages_hold_every_hit_once(viewer, workspace, monkeypatch, step):
    search_in_steps(monkeypatch, step)
    written = [f"Fee number {number} is due." for number in range(2 * search.PAGE + 5)]
    make_document(workspace, make_report([(text, "CH-1", 2) for text in written]))
    assert found(viewer, category="unilateral_change") == found(viewer, q="fee") == written[::-1]


def test_plurals_signs_and_capital_letters_are_found(viewer, workspace, clauses):
    fees, german = "All fees are €5, or 10% more.", "Änderungen bleiben vorbehalten."
    make_document(workspace, make_report([fees, german, "Send feedback.", "Be good.", "Be nice."]))
    for words, expected in {
        "fee": [fees],
        "€": [fees],
        "€5 10%": [fees],
        "änderungen": [german],
        "?!": [],
    }.items():
        assert found(viewer, q=words) == expected, words
    assert "No clause matches" in viewer.get("/portfolio/search/", {"q": "?!"}).text


def test_a_sentence_of_a_megabyte_is_stored_and_found(viewer, workspace, monkeypatch):
    search_in_steps(monkeypatch, 2)
    endless = " ".join(f"word{number}" for number in range(130_000)) + " finally"
    make_document(workspace, make_report([endless, "One.", "Two.", "Three."]))
    assert found(viewer, q="finally") == [endless]


def test_a_finding_is_found_by_the_words_of_the_list_that_it_stands_for(viewer, workspace):
    make_document(workspace, full_report())
    hits = found(viewer, q="injury", category="heading:liability")
    assert hits == ["We are not liable for: loss of data; injury or death."]
