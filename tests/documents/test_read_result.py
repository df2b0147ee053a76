from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from claudette.analysis.report import Verdict
from claudette.documents.paper import Paper
from rationales import CATEGORIES, builtin_rationales
from rationales.translations import translated_rationale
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
    assert [node.text() for node in page.css("#paper .badge")] == [
        "clearly unfair: Unilateral termination",
        "potentially unfair: Limitation of liability",
    ]


def test_a_finding_is_explained_and_credited(viewer, document):
    text = explanation(viewer, document)
    law = CATEGORIES["unilateral_termination"].legal_basis[0]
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
        "Rejected by a person",
    ):
        assert part in text
    assert "Claudette had said: clearly unfair" in text
    assert "The removing rule." in explanation(viewer, document, 4)
    paper = viewer.get(document.get_absolute_url()).context["paper"]
    assert (paper.clearly, paper.potentially, paper.rejected, paper.removed) == (0, 0, 1, 1)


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
    assert viewer.get(document.get_absolute_url()).context["explanation"].cards[0].reasons[0].translated


@pytest.mark.parametrize(("query", "found"), [("TERMS", 1), ("terms acme", 0), ("%", 0), ("\0", 1)])
def test_the_list_is_searched_by_name(viewer, document, query, found):
    assert len(viewer.get("/", {"q": query}).context["page"]) == found


WORDS = st.text("ab <>&\"'é😀\u0301", min_size=1, max_size=12)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(WORDS | st.tuples(WORDS, st.just("TER-24"), st.just(3)), min_size=1, max_size=6))
def test_highlighting_changes_no_character(clauses):
    report = make_report(clauses)
    page = LexborHTMLParser(Paper(report, "en").html())
    shown = [(node.css_first("mark") or node).text() for node in page.css(".clause")]
    assert shown == [clause.text for clause in report.clauses]
