from dataclasses import replace

from claudette.accounts.models import AuditEvent
from claudette.documents.models import CachedScore
from claudette.knowledge import previewing
from claudette.knowledge.editing import Amendment, save
from claudette.knowledge.models import Revision, Trial
from claudette.leases.running import run_due_jobs
from claudette.portfolio.deleting import delete_documents
from rationales import builtin_rationales
from tests.knowledge.pets import FORM, KEY, LAW, PETS, stored_terms
from tests.support.judgements import judge_clause


def preview(client, address, form=None):
    trial = client.post(address, (form or {}) | {"preview": ""}, headers={"hx-request": "true"}).context[
        "trial"
    ]
    run_due_jobs("analysis")
    sections = client.get(f"/rationales/previews/{trial.pk}/").context["sections"]
    return {section["kind"]: [each["clause"].text for each in section["shown"]] for section in sections}


def test_it_shows_what_would_gain_a_flag_and_saves_nothing(workspace, expert, stranger):
    document = stored_terms(workspace)
    assert preview(expert, "/rationales/new/", FORM) == {"gained": [PETS]}
    assert not Revision.objects.exists() and not AuditEvent.objects.filter(action="rationale.saved")
    assert not document.findings.filter(category="pet_ban")
    assert stranger.get(f"/rationales/previews/{Trial.objects.get().pk}/").status_code == 404

    delete_documents(workspace, workspace.documents.all(), "somebody")
    assert PETS not in expert.get(f"/rationales/previews/{Trial.objects.get().pk}/").text
    assert not CachedScore.objects.exists()


def test_it_shows_what_would_lose_a_flag_or_change_level(workspace, expert):
    first = next(each for each in builtin_rationales() if each.category == "choice_of_law")
    ours = replace(first, examples=(LAW,))
    kept = [each.id for each in builtin_rationales() if each.category == first.category and each != first]
    save(workspace, Amendment([ours], retire=kept), "somebody")
    stored_terms(workspace)
    assert preview(expert, f"/rationales/id/{first.id}/retire/") == {"lost": [LAW]}
    edited = {"text": first.text, "level": 3, "examples": LAW, "based_on": 1}
    assert preview(expert, f"/rationales/id/{first.id}/edit/", edited) == {"level": [LAW]}


def test_a_rule_that_names_the_rationale_does_not_stop_it(workspace, expert):
    expert.post("/rationales/new/", FORM)
    save(workspace, Amendment(rules="If a clause is pet ban then it is clearly unfair."), str(expert.user))
    stored_terms(workspace)
    assert preview(expert, f"/rationales/id/{KEY}/retire/") == {"lost": [PETS]}


def test_a_preview_of_rules_shows_all_that_saving_then_changes(workspace, expert):
    document = stored_terms(workspace, "Lockers are emptied every evening.")
    judge_clause(expert.user, document.clauses.get(text=LAW))
    expert.post("/rationales/new/", FORM)
    rules = {
        "text": 'If a clause mentions "lockers" or "California" then it is clearly unfair choice of law.'
    }
    assert preview(expert, "/rules/preview/", rules) == {
        "gained": ["Lockers are emptied every evening."],
        "older": [PETS],
    }
    standing = set(document.findings.filter(standing__gt=0).values_list("clause__text", flat=True))
    expert.post("/rules/save/", rules | {"reanalyse": "on"})
    run_due_jobs("analysis")
    now = set(document.findings.filter(standing__gt=0).values_list("clause__text", flat=True))
    assert now ^ standing == {"Lockers are emptied every evening.", PETS}


def test_it_takes_turns_and_a_newer_preview_stops_the_older(workspace, expert, monkeypatch):
    monkeypatch.setattr(previewing, "TURN_SECONDS", 0)
    for _ in range(3):
        stored_terms(workspace)
    expert.post("/rationales/id/A-1/retire/", {"preview": ""})
    assert preview(expert, "/rationales/new/", FORM) == {"gained": [PETS] * 3}
    assert [trial.state for trial in Trial.objects.order_by("pk")] == ["cancelled", "done"]
