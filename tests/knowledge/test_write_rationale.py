import pytest

from claudette.documents.configuration import current_draft
from claudette.documents.models import IndexedClause
from claudette.documents.reports import load_report
from claudette.knowledge.catalogue import entries
from claudette.knowledge.models import Revision
from tests.knowledge.pets import EXAMPLES, FORM, KEY, PETS, TEXT, stored_terms
from tests.support.factories import run_jobs


def reasons(document, analysis=None):
    document.refresh_from_db()
    clause = next(clause for clause in load_report(document, analysis).clauses if clause.text == PETS)
    return {finding.category: finding.rationales[0].text for finding in clause.findings}


def reanalyse(expert):
    expert.post("/rationales/reanalyse/")
    run_jobs("analysis")


def test_a_new_category_flags_at_once_and_old_reports_keep_their_wording(workspace, expert):
    document = stored_terms(workspace)
    page = expert.post("/rationales/new/", FORM, follow=True)
    assert "1 stored document was analysed with" in page.text
    reanalyse(expert)
    assert reasons(document)["pet_ban"] == TEXT
    assert "stored document was" not in expert.get("/rationales/").text

    earlier, reworded = document.current, "Guests are not allowed to bring pets."
    expert.post(f"/rationales/id/{KEY}/edit/", FORM | {"text": reworded, "based_on": 1})
    assert reasons(document)["pet_ban"] == TEXT
    reanalyse(expert)
    assert reasons(document)["pet_ban"] == reworded
    assert reasons(document, earlier)["pet_ban"] == TEXT

    expert.post(f"/rationales/id/{KEY}/retire/")
    reanalyse(expert)
    assert "pet_ban" not in reasons(document)


def test_it_stays_in_its_workspace(workspace, expert, stranger):
    expert.post("/rationales/new/", FORM)
    assert entries(workspace)[KEY].rationale.examples == tuple(EXAMPLES)
    assert entries(workspace)[KEY].rationale.author == str(expert.user)
    assert stranger.get(f"/rationales/id/{KEY}/").status_code == 404
    assert TEXT not in stranger.get("/rationales/").text + stranger.get("/rationales/export/").text
    assert current_draft(stranger.user.memberships.get().workspace).rationales == []


def test_the_same_text_is_not_saved_twice(expert):
    expert.post("/rationales/new/", FORM)
    assert f"{KEY} already says this" in expert.post("/rationales/new/", FORM).text
    assert Revision.objects.count() == 1


def test_a_name_keeps_its_letters_and_a_wrapped_example_stays_whole(workspace, expert):
    examples = "The fee that\r\nthe Company sets is\r\nadded.\r\nIt says “no.”\r\n\r\nno full stop"
    page = expert.post(
        "/rationales/new/", FORM | {"new_category": "Opłaty ukryte", "examples": examples}, follow=True
    )
    assert ">Opłaty ukryte</a>" in page.text
    (saved,) = current_draft(workspace).rationales
    assert saved.examples == ("The fee that the Company sets is added.", "It says “no.”", "no full stop")


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"new_category": "30 days"}, "starts with a letter"),
        ({"new_category": "Unfair"}, "Rules use this name"),
        ({"level": 1}, "valid choice"),
        ({"examples": "\n\n".join(map(str, range(201)))}, "at most 200 examples"),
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
    address = f"/rationales/new/?clause={IndexedClause.objects.get(text=PETS).pk}&clause=x&item={10**30}"
    assert PETS in expert.get(address).text
    assert PETS not in stranger.get(address).text
