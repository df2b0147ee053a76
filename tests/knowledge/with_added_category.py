"""Run by test_add_category.py, once `pet_ban` has a data file."""

from claudette.documents.reports import load_report
from tests.api.clients import ApiClient
from tests.knowledge.pets import EXAMPLES, PETS, stored_terms
from tests.support.judgements import judge_clause


def test_it_reaches_the_pages_rules_review_exports_and_api(workspace, expert):
    api = ApiClient(workspace)
    assert "Pet ban" in expert.get("/rationales/").text
    assert "pet_ban" in [each["id"] for each in api.get("/categories").json()["items"]]
    # The shipped model has no key for it, until a workspace gives examples.
    assert "pet_ban" not in load_report(stored_terms(workspace)).checked

    ground = {"text": "Animals are forbidden.", "level": 2, "examples": "\n".join(EXAMPLES)}
    expert.post("/rationales/id/PET-0/edit/", ground)
    expert.post("/rules/save/", {"text": "If a clause is pet ban then it is clearly unfair."})
    document = stored_terms(workspace)
    report = api.get(f"/documents/{document.pk}/report").json()
    (finding,) = [f for clause in report["clauses"] for f in clause["findings"] if f["category"] == "pet_ban"]
    assert finding["level"] == 3 and "pet_ban" in report["checked"]

    clause = document.clauses.get(text=PETS)
    assert "Pet ban" in expert.get(document.get_absolute_url()).text
    assert "Pet ban" in expert.get(f"/review/documents/{document.pk}/?clause={clause.position}").text
    judge_clause(expert.user, clause, pet_ban=(2, "PET-0"))
    assert api.get(f"/documents/{document.pk}").json()["tally"]["pet_ban"]
    for name in ("html", "csv", "jsonl", "text"):
        exported = api.get(f"/documents/{document.pk}/report?format={name}").getvalue().decode()
        assert "Animals are forbidden" in exported, name
