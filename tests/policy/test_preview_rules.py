from playwright.sync_api import expect

from claudette.policy.models import Preview, RulesVersion
from claudette.portfolio.deleting import delete_documents
from tests.support.factories import make_document, make_workspace, run_jobs

INDIRECT = 'If a clause is limitation of liability and mentions "indirect" then it is clearly unfair.'


def preview(expert, *rules):
    expert.post("/rules/preview/", {"text": "\n".join(rules)})
    run_jobs("analysis")
    return expert.get(f"/rules/previews/{Preview.objects.latest('pk').pk}/")


def changes(page):
    return [(change["kind"], change["clause"].text[:12]) for change in page.context["changes"]]


def test_the_preview_lists_this_workspaces_changes_and_stores_none(expert, document):
    make_document(make_workspace())
    stored = document.current.stored.json()
    page = preview(
        expert,
        INDIRECT,
        "If a clause matches TER-24 then it is not unfair.",
        'If a clause mentions "features" then it is probably unilateral change.',
    )
    assert changes(page) == [
        ("removed", "We may close"),
        ("raised", "We are not l"),
        ("added", "We may add n"),
    ]
    document.refresh_from_db()
    assert document.current.stored.json() == stored
    assert not RulesVersion.objects.exists()


def test_likeness_is_judged_by_the_real_encoder(expert, document):
    page = preview(
        expert, 'If a clause is like "Never tell anyone your password." then it is privacy included.'
    )
    assert changes(page) == [("added", "You must kee")]


def test_a_deleted_document_leaves_the_preview(expert, stranger, workspace, document):
    address = preview(expert, INDIRECT).request["PATH_INFO"]
    assert stranger.get(address).status_code == 404
    delete_documents(workspace, workspace.documents.all(), expert.user)
    assert "consequential" not in expert.get(address).text


def test_faulty_rules_are_not_tried(expert):
    assert "Put the errors right" in expert.post("/rules/preview/", {"text": "If"}).text
    assert not Preview.objects.exists()


def test_an_expert_writes_mends_previews_and_saves_a_rule(site, page):
    make_document(site.workspace)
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
