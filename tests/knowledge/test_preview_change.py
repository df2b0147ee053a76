from claudette.accounts.models import AuditEvent
from claudette.documents.models import CachedScore
from claudette.knowledge import previewing
from claudette.knowledge.changes import Change
from claudette.knowledge.editing import save
from claudette.knowledge.models import Revision, Trial
from claudette.leases.running import run_due_jobs
from claudette.policy.versions import save_version
from claudette.portfolio.deleting import delete_documents
from rationales import builtin_rationales
from tests.knowledge.renewals import FORM, KEY, LAW, RENEWAL, stored_terms


def preview(client, address, form=None):
    trial = client.post(address, (form or {}) | {"preview": ""}, headers={"hx-request": "true"}).context[
        "trial"
    ]
    run_due_jobs("analysis")
    sections = client.get(f"/rationales/previews/{trial.pk}/").context["sections"]
    return {section["kind"]: [each["clause"].text for each in section["shown"]] for section in sections}


def test_it_shows_what_would_gain_a_flag_and_saves_nothing(workspace, expert, stranger):
    document = stored_terms(workspace)
    assert preview(expert, "/rationales/new/", FORM) == {"gained": [RENEWAL]}
    assert not Revision.objects.exists() and not AuditEvent.objects.filter(action="rationale.saved")
    assert not document.findings.exists()
    assert stranger.get(f"/rationales/previews/{Trial.objects.get().pk}/").status_code == 404

    delete_documents(workspace, workspace.documents.all(), "somebody")
    assert RENEWAL not in expert.get(f"/rationales/previews/{Trial.objects.get().pk}/").text
    assert not CachedScore.objects.exists()


def test_it_shows_what_would_lose_a_flag_or_change_level(workspace, expert):
    stored_terms(workspace)
    first, *others = [each for each in builtin_rationales() if each.category == "choice_of_law"]
    save(workspace, Change(retire=[each.id for each in others]), "somebody")
    assert preview(expert, f"/rationales/id/{first.id}/retire/") == {"lost": [LAW]}
    assert preview(expert, f"/rationales/id/{first.id}/edit/", {"text": first.text, "level": 3}) == {
        "level": [LAW]
    }


def test_a_rule_that_names_the_rationale_does_not_stop_it(workspace, expert):
    stored_terms(workspace)
    expert.post("/rationales/new/", FORM)
    save_version(workspace, "If a clause is auto renewal then it is clearly unfair.", 0, "", expert.user)
    assert preview(expert, f"/rationales/id/{KEY}/retire/") == {"lost": [RENEWAL]}


def test_it_takes_turns_and_a_newer_preview_stops_the_older(workspace, expert, monkeypatch):
    monkeypatch.setattr(previewing, "TURN_SECONDS", 0)
    for _ in range(5):
        stored_terms(workspace)
    expert.post("/rationales/id/A-1/retire/", {"preview": ""})
    assert preview(expert, "/rationales/new/", FORM) == {"gained": [RENEWAL] * 5}
    assert [trial.state for trial in Trial.objects.order_by("pk")] == ["cancelled", "done"]
