import pytest

from claudette.documents.configuration import current_draft
from claudette.documents.models import Clause
from claudette.documents.reports import load_report
from claudette.knowledge.catalogue import entries
from claudette.knowledge.models import Revision
from tests.knowledge.renewals import EXAMPLES, FORM, KEY, RENEWAL, TEXT, stored_terms
from tests.support.factories import run_jobs


def reasons(document, analysis=None):
    document.refresh_from_db()
    clause = next(clause for clause in load_report(document, analysis).clauses if clause.text == RENEWAL)
    return {finding.category: finding.rationales[0].text for finding in clause.findings}


def reanalyse(expert):
    expert.post("/rationales/reanalyse/")
    run_jobs("analysis")


def test_a_new_category_flags_at_once_and_old_reports_keep_their_wording(workspace, expert):
    document = stored_terms(workspace)
    page = expert.post("/rationales/new/", FORM, follow=True)
    assert "1 stored document was analysed with" in page.text
    reanalyse(expert)
    assert reasons(document)["auto_renewal"] == TEXT
    assert "stored document was" not in expert.get("/rationales/").text

    earlier, reworded = document.current, "The subscription is renewed and billed by default."
    expert.post(f"/rationales/id/{KEY}/edit/", FORM | {"text": reworded, "based_on": 1})
    assert reasons(document)["auto_renewal"] == TEXT
    reanalyse(expert)
    assert reasons(document)["auto_renewal"] == reworded
    assert reasons(document, earlier)["auto_renewal"] == TEXT

    expert.post(f"/rationales/id/{KEY}/retire/")
    reanalyse(expert)
    assert "auto_renewal" not in reasons(document)


def test_it_stays_in_its_workspace(workspace, expert, stranger):
    expert.post("/rationales/new/", FORM)
    assert entries(workspace)[KEY].rationale.examples == tuple(EXAMPLES)
    assert entries(workspace)[KEY].rationale.author == str(expert.user)
    assert stranger.get(f"/rationales/id/{KEY}/").status_code == 404
    assert TEXT not in stranger.get("/rationales/").text + stranger.get("/rationales/export/").text
    assert current_draft(stranger.user.memberships.get().workspace).rationales == []


def test_a_double_click_saves_one(expert):
    expert.post("/rationales/new/", FORM)
    assert f"{KEY} already says this" in expert.post("/rationales/new/", FORM).text
    assert Revision.objects.count() == 1


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"new_category": "30 days"}, "starts with a letter"),
        ({"level": 1}, "valid choice"),
        ({"examples": "\n".join(map(str, range(201)))}, "at most 200 examples"),
        ({"legal_basis": "a\0b"}, "Null characters"),
    ],
)
def test_a_fault_is_named_and_nothing_typed_is_lost(expert, wrong, cause):
    page = expert.post("/rationales/new/", FORM | wrong)
    assert page.status_code == 400
    assert cause in page.text and TEXT in page.text
    assert not Revision.objects.exists()


def test_it_can_start_from_a_stored_clause_of_the_same_workspace(workspace, expert, stranger):
    stored_terms(workspace)
    address = f"/rationales/new/?clause={Clause.objects.get(text=RENEWAL).pk}&clause=x&item={10**30}"
    assert RENEWAL in expert.get(address).text
    assert RENEWAL not in stranger.get(address).text
