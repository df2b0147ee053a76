from claudette.documents.configuration import current_draft
from tests.api.clients import problem

RENEWAL = {"category": "auto_renewal", "level": 2, "text": "It renews unasked.", "examples": ["Plans renew."]}


def test_a_rationale_is_added_reworded_and_retired(api, workspace):
    added = api.send("/rationales", RENEWAL).json()
    address = f"/rationales/{added['id']}"
    assert added in api.get("/rationales", {"category": "auto_renewal"}).json()["items"]
    assert "auto_renewal" in [each["id"] for each in api.get("/categories").json()["items"]]
    assert api.send(address, RENEWAL | {"level": 3}, "PUT").json()["revision"] == 2
    assert current_draft(workspace).memory()[added["id"]].level == 3
    api.post(f"{address}/retire")
    assert added["id"] not in current_draft(workspace).memory()
    assert [each["id"] for each in api.get("/rationales", {"retired": "true"}).json()["items"]] == [
        added["id"]
    ]


def test_counterexamples_outlast_a_client_that_does_not_know_them(api):
    address = "/rationales/renews"
    api.send(address, RENEWAL | {"counterexamples": ["You may cancel at any time."]}, "PUT")
    assert api.send(address, RENEWAL | {"level": 3}, "PUT").json()["counterexamples"] == [
        "You may cancel at any time."
    ]
    assert api.send(address, RENEWAL | {"counterexamples": []}, "PUT").json()["counterexamples"] == []


def test_a_wrong_rationale_is_refused_with_the_reason(api):
    assert problem(api.send("/rationales", RENEWAL | {"level": 4})) == (422, "invalid")
    assert problem(api.send("/rationales", RENEWAL | {"example": []})) == (422, "invalid")
    assert "unilateral_termination" in api.send("/rationales/TER-24", RENEWAL, "PUT").json()["detail"]
