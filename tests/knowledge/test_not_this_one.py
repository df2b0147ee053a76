import html
import re

from claudette.documents.configuration import current_draft
from claudette.documents.reports import load_report
from tests.knowledge.pets import FORM, KEY, LAW, PETS, stored_terms
from tests.support.factories import analyse, run_jobs

HTMX = {"hx-request": "true"}
LIST = """We are not liable for:

(a) any indirect or consequential damages;

(b) any loss of data, profit or goodwill."""


def flagged(document, category):
    run_jobs("analysis")
    document.refresh_from_db()
    clauses = load_report(document).clauses
    return [clause.text for clause in clauses if category in {each.category for each in clause.findings}]


def refute(client, document, text, category, query=""):
    position = document.clauses.get(text=text).position
    return client.post(f"/rationales/not-this-one/{document.pk}/{position}/{category}/?{query}", headers=HTMX)


def test_one_click_takes_the_match_away_and_undo_keeps_what_was_saved_since(workspace, expert):
    expert.post("/rationales/new/", FORM)
    document = stored_terms(workspace)
    assert flagged(document, "pet_ban") == [PETS]
    page = refute(expert, document, PETS, "pet_ban", f"rationale={KEY}")
    assert flagged(document, "pet_ban") == []

    later = {"counterexamples": f"{PETS}\n\nGuide dogs are welcome.", "based_on": 2}
    expert.post(f"/rationales/id/{KEY}/edit/", FORM | later)
    expert.post(html.unescape(re.search(r'hx-post="([^"]+)"', page.text)[1]), headers=HTMX)
    assert flagged(document, "pet_ban") == [PETS]
    assert current_draft(workspace).memory()[KEY].counterexamples == ("Guide dogs are welcome.",)


def test_a_clause_loses_the_whole_finding_and_others_keep_theirs(workspace, expert):
    other = "Irish law applies to this contract and to every dispute about it."
    document = stored_terms(workspace, other)
    assert flagged(document, "choice_of_law") == [LAW, other]
    refute(expert, document, LAW, "choice_of_law")
    assert flagged(document, "choice_of_law") == [other]


def test_a_finding_for_a_list_goes_with_all_its_items(workspace, expert):
    document = analyse(workspace, LIST)
    (lead_in,) = flagged(document, "limitation_of_liability")
    refute(expert, document, lead_in, "limitation_of_liability")
    assert flagged(document, "limitation_of_liability") == []


def test_it_is_for_the_workspaces_experts(workspace, annotator, stranger, document):
    text = document.clauses.get(position=2).text
    assert refute(annotator, document, text, "unilateral_termination").status_code == 403
    assert refute(stranger, document, text, "unilateral_termination").status_code == 404
    assert not current_draft(workspace).rationales
