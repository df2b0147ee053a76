from django.utils.html import escape

from claudette.documents.configuration import Draft, checked, current_draft, usable_rules
from claudette.documents.models import Analysis
from claudette.rule_editor.models import RulesVersion
from rationales import Rationale
from tests.support.factories import analyse

INDIRECT = 'If a clause is limitation of liability and mentions "indirect" then it is clearly unfair.'
OTHER = 'If a clause mentions "<b>pigeons</b>" then it is arbitration.'


def save(client, text, based_on=0, **fields):
    return client.post("/rules/save/", {"text": text, "based_on": based_on, **fields})


def test_saved_rules_govern_the_next_analysis(expert, workspace):
    rule = (
        'If a clause mentions "pigeons" then it is clearly unfair arbitration because "Birds are no judges."'
    )
    assert save(expert, f"# Ours\r\n{rule}\r\n").status_code == 302
    document = analyse(workspace, "These terms apply to you. You agree that pigeons are lovely.")
    (finding,) = [f for c in document.current.stored.report().clauses for f in c.findings if f.rules]
    assert (finding.level, finding.rules, finding.rationales[0].text) == (3, [rule], "Birds are no judges.")


def test_faulty_rules_are_not_saved_and_not_lost(expert):
    page = save(expert, INDIRECT.replace("liability", "liabilty"))
    assert page.status_code == 400
    assert "liabilty and mentions &quot;indirect&quot; then it is clearly unfair.</textarea>" in page.text
    assert not RulesVersion.objects.exists()


def test_each_save_is_a_version_that_can_be_read_and_restored(expert, viewer, workspace):
    save(expert, INDIRECT)
    save(expert, INDIRECT, 1)
    save(expert, OTHER, 1, note="Birds")
    history = viewer.get("/rules/versions/")
    assert [lines for _, lines in history.context["entries"]] == [
        [("removed", INDIRECT), ("added", OTHER)],
        [("added", INDIRECT)],
    ]
    assert "<b>" not in history.text + viewer.get("/rules/").text + expert.get("/rules/").text
    assert viewer.get("/rules/versions/1/download/").text == f"{INDIRECT}\n"
    opened = expert.get("/rules/versions/1/").context["entered"]
    save(expert, opened["text"], opened["based_on"])
    assert (RulesVersion.objects.first().number, current_draft(workspace).rules) == (3, INDIRECT)


def test_a_colleagues_save_is_not_overwritten_unseen(expert, owner, workspace):
    save(owner, INDIRECT)
    page = save(expert, OTHER)
    assert (page.status_code, page.context["conflict"]) == (409, [("removed", INDIRECT), ("added", OTHER)])
    assert current_draft(workspace).rules == INDIRECT
    save(expert, OTHER, page.context["entered"]["based_on"])
    assert current_draft(workspace).rules == OTHER


def test_stored_documents_are_analysed_again_only_on_request(expert, document):
    save(expert, INDIRECT)
    assert not Analysis.due().exists()
    save(expert, OTHER, 1, reanalyse="on")
    assert Analysis.due().get().configuration.rules == OTHER


def test_only_the_workspaces_experts_save(expert, annotator, stranger):
    assert save(annotator, INDIRECT).status_code == 403
    save(expert, INDIRECT)
    assert stranger.get("/rules/").context["entered"]["text"] == ""
    assert stranger.get("/rules/versions/1/").status_code == 404
    assert stranger.get("/rules/versions/1/download/").status_code == 404


def test_a_retired_category_takes_only_its_own_rules_with_it():
    text = f"If a clause is pet fees then it is clearly unfair.\n{INDIRECT}"
    assert usable_rules(text, Draft([Rationale("pets-1", "pet_fees", 2, "Pets cost more.")])) == text
    assert usable_rules(text, Draft()) == INDIRECT


def test_faults_are_told_in_the_readers_language(expert):
    for action in ("check", "preview"):
        faulty = {"text": INDIRECT.replace("liability", "liabilty")}
        english, german = (
            expert.post(f"/rules/{action}/", faulty, headers={"HX-Request": "true", "Accept-Language": code})
            for code in ("en", "de")
        )
        cause = escape(checked(faulty["text"], Draft().nameable()).errors[0].cause)
        assert cause in english.text and cause not in german.text
