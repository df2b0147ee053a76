from playwright.sync_api import expect

from tests.knowledge.renewals import EXAMPLES, KEY, RENEWAL, TEXT, stored_terms


def test_an_expert_writes_previews_and_saves_a_new_category(site, page):
    document = stored_terms(site.workspace)
    page.goto("/rationales/new/")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview")).to_contain_text("required")
    page.get_by_label("Name of the new category").fill("Auto renewal")
    page.get_by_label("Why such a clause is unfair").fill(TEXT)
    page.get_by_label("Example clauses").fill("\n".join(EXAMPLES))
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Tried on 1 document")).to_be_visible()
    page.get_by_role("button", name="Use as an example").click()
    expect(page.get_by_text("Preview it again")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name=KEY)).to_be_visible()
    expect(page.get_by_text(RENEWAL)).to_be_visible()
    page.get_by_role("button", name="Analyse it again").click()
    page.goto(document.get_absolute_url())
    expect(page.get_by_text("Auto renewal").first).to_be_visible()

    pack = page.request.get("/rationales/export/?own").body().replace(b"level = 2", b"level = 3")
    page.goto("/rationales/import/")
    page.get_by_label("Rationale pack").set_input_files({"name": "a.toml", "mimeType": "", "buffer": pack})
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text(f"replaces 1: {KEY}")).to_be_visible()
    expect(page.get_by_text("Would change level: 1")).to_be_visible()
