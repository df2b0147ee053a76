from playwright.sync_api import expect

from claudette.documents.reports import readable
from claudette.documents.submitting import Submission, submit
from claudette.knowledge.models import Trial
from claudette.rule_editor.models import RulesVersion
from tests.knowledge.pets import LAW, stored_terms
from tests.knowledge.test_preview_change import preview
from tests.support.live import eventually

INDIRECT = 'If a clause is limitation of liability and mentions "indirect" then it is clearly unfair.'


def test_the_preview_uses_the_real_encoder_and_stores_nothing(expert, workspace):
    document = stored_terms(workspace)
    stored = document.current.stored.json()
    rules = """If a clause is choice of law then it is not unfair.
    If a clause is like "Never tell anyone your password." then it is privacy included."""
    changes = preview(expert, "/rules/preview/", {"text": rules})
    assert changes == {"gained": ["You must keep your password secret."], "lost": [LAW]}
    document.refresh_from_db()
    assert document.current.stored.json() == stored and not RulesVersion.objects.exists()


def test_faulty_rules_are_not_tried(expert):
    assert "Put the errors right" in expert.post("/rules/preview/", {"text": "If"}).text
    assert not Trial.objects.exists()


def test_an_expert_writes_mends_previews_and_saves_a_rule(site, page):
    submit(
        site.workspace, [Submission("a.txt", b"We are not liable for any indirect or consequential damages.")]
    )
    eventually(lambda: readable(site.workspace).exists())
    page.goto("/rules/")
    page.get_by_label("One rule a line").fill(INDIRECT.replace("liability", "liabilty"))
    page.get_by_role("button", name="Apply the fix").click()
    expect(page.locator(".formula")).to_contain_text("→ Clearly(c, limitation_of_liability)")
    expect(page.locator(".rule-graph")).to_contain_text("Limitation of liability: clearly unfair")
    page.get_by_role("button", name="Preview changes").click()
    expect(page.locator("#preview")).to_contain_text("1 finding would change", timeout=60_000)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved as version 1")).to_be_visible()
    assert RulesVersion.objects.get(workspace=site.workspace).text == INDIRECT
