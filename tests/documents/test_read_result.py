from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from claudette.analysis.exports.account import Account, Options
from claudette.analysis.report import Verdict
from claudette.documents.paper import Paper
from claudette.translation import translator
from rationales import GROUPS, builtin_rationales, legal_basis
from rationales.translations import translated_rationale
from tests.analysis.exports.reports import (
    ARBITRATE,
    NOTICE,
    US_ONLY,
    full_report,
)
from tests.support.factories import TERMS, make_document, make_report

CLOSING = 2  # the position of "We may close your account..."
TER_24 = next(rationale for rationale in builtin_rationales() if rationale.id == "TER-24")


def explanation(client, document, position=CLOSING):
    address = f"{document.get_absolute_url()}clauses/{position}/"
    return unescape(client.get(address, headers={"HX-Request": "true"}).text)


def test_the_page_shows_the_whole_contract_with_levels_in_words(viewer, document):
    page = LexborHTMLParser(viewer.get(document.get_absolute_url()).text)
    assert [node.text() for node in page.css("#paper h2")] == ["1. Your account", "2. Liability"]
    assert len(page.css("#paper .clause")) == len(TERMS)
    assert [node.text() for node in page.css("#paper .badge:not(.level-near)")] == [
        "Clearly unfair: Unilateral termination",
        "Potentially unfair: Limitation of liability",
    ]


def test_a_finding_is_explained_and_credited(viewer, document):
    text = explanation(viewer, document)
    law = legal_basis("TER-24")[0]
    for part in ("Clearly unfair", "90%", TER_24.text, TER_24.author, "for any reason</mark>", law.url):
        assert part in text
    assert "Is this finding right?" not in text and "experts’ words" not in text


def test_the_experts_wording_shows_once_fetched(viewer, document, tmp_path, monkeypatch):
    (folder := tmp_path / "corpora/tos100/KB").mkdir(parents=True)
    (folder / "TER_KB.txt").write_text("\n".join(f"line {number}" for number in range(1, 29)))
    monkeypatch.setenv("CLAUDETTE_HOME", str(tmp_path))
    assert ">line 24</q>" in explanation(viewer, document)


def test_rules_exceptions_and_verdicts_stand_apart_from_the_model(viewer, workspace):
    report = make_report()
    closing, liability = report.flagged
    finding = closing.findings[0]
    finding.rules, finding.level_before_rules = ["The raising rule."], 2
    finding.qualified_by = [(report.clauses[-1].start, report.clauses[-1].end)]
    finding.verdict = Verdict("rejected", "ada", "2026-03-01")
    liability.removed, liability.findings = liability.findings, []
    liability.removed[0].rules = ["The removing rule."]
    document = make_document(workspace, report)

    text = explanation(viewer, document)
    for part in (
        "The raising rule.",
        "Before the rules: potentially unfair",
        'href="#c6"',
        "Rejected by ada on 2026-03-01",
    ):
        assert part in text
    assert "Claudette had said clearly unfair" in text
    assert "The removing rule." in explanation(viewer, document, 4)
    account = viewer.get(document.get_absolute_url()).context["account"]
    assert (account.levels, len(account.removed)) == ({0: 1}, 1)


def test_a_confirmation_gives_the_reviewer_s_reasons(viewer, workspace):
    report = make_report()
    report.flagged[0].findings[0].verdict = Verdict(
        "confirmed", "ada", "2026-03-01", rationales=["X-1: Mine."]
    )
    assert "Why: X-1: Mine." in explanation(viewer, make_document(workspace, report))


def test_a_partial_report_never_looks_clean(viewer, workspace):
    document = make_document(
        workspace, make_report(["Hello."], status="partial", notices=["Page 2 is a scan."])
    )
    page = viewer.get(document.get_absolute_url()).text
    assert "Page 2 is a scan." in page and "no clean bill" in page and "No clause was flagged" not in page
    listing = viewer.get("/").text
    assert "Incomplete" in listing and "No findings" not in listing


def test_the_text_that_was_read_is_shown_exactly_and_stays_text(viewer, workspace):
    markup = '<img src="x"> & </pre>'
    report = make_report([f"# {markup}", (markup, "TER-24", 3)], name=markup)
    address = make_document(workspace, report).get_absolute_url()
    assert LexborHTMLParser(viewer.get(f"{address}text/").text).css_first("#text").text() == report.text
    assert all('<img src="x"' not in viewer.get(each).text for each in ("/", address, f"{address}delete/"))


def test_the_language_switch_translates_rationales_and_says_who_did(viewer, document):
    viewer.post("/language/", {"language": "de"})
    assert translated_rationale(TER_24.id, TER_24.text, "de") in explanation(viewer, document)
    assert translator("de").gettext("model-translated") in explanation(viewer, document)


@pytest.mark.parametrize(("query", "found"), [("TERMS", 1), ("terms acme", 0), ("%", 0), ("\0", 1)])
def test_the_list_is_searched_by_name(viewer, document, query, found):
    assert len(viewer.get("/", {"q": query}).context["page"]) == found


WORDS = st.text("ab <>&\"'é😀\u0301", min_size=1, max_size=12)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(WORDS | st.tuples(WORDS, st.just("TER-24"), st.just(3)), min_size=1, max_size=6))
def test_highlighting_changes_no_character(clauses):
    report = make_report(clauses)
    page = LexborHTMLParser(Paper(Account(report, Options())).html())
    shown = [(node.css_first("mark") or node).text() for node in page.css(".clause")]
    assert shown == [clause.text for clause in report.clauses]


def test_safeguards_lists_and_what_is_set_aside_are_shown(viewer, workspace):
    document = make_document(workspace, full_report())
    page = LexborHTMLParser(viewer.get(document.get_absolute_url()).text)
    assert [node.text() for node in page.css("#summary h2")] == [
        GROUPS["liability"],
        GROUPS["changes"],
        "Not counted",
    ]
    assert [node.text() for node in page.css(".totals .stat")] == ["1", "1"]
    assert ARBITRATE in page.css_first("#set-aside").text() and US_ONLY in page.css_first("#set-aside").text()
    assert page.css_first("#c6 b").text() == "injury or death"
    assert all(
        part in explanation(viewer, document, 0) for part in (NOTICE, "No right to leave", "model-written")
    )
    assert 'href="#c4"' in explanation(viewer, document, 6)


def test_an_old_report_says_what_it_did_not_check_and_offers_to(annotator, workspace):
    document = make_document(workspace, make_report(["Hello."], checked=[], engine=None))
    notice = LexborHTMLParser(annotator.get(document.get_absolute_url()).text).css_first(".notice.warning")
    assert "Penalty" in notice.text() and "Arbitration" not in notice.text()
    assert notice.css_first("form").attributes["action"].endswith("/again/")
    assert "No findings" not in annotator.get("/").text
