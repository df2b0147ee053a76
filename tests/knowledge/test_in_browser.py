from playwright.sync_api import expect

from claudette.documents.models import IndexedFinding
from claudette.documents.reports import readable
from claudette.documents.submitting import Submission, submit
from tests.knowledge.pets import EXAMPLES, KEY, LAW, PETS, TEXT
from tests.support.live import eventually, once_loaded


def test_an_expert_writes_previews_and_saves_a_category_and_refutes_a_match(site, page):
    submit(site.workspace, [Submission("terms.txt", f"{LAW}\n\n{PETS}".encode())])
    eventually(lambda: readable(site.workspace).exists())
    page.goto("/rationales/new/")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview")).to_contain_text("required")
    page.get_by_label("Name of the new category").fill("Pet ban")
    page.get_by_label("Why such a clause is unfair").fill(TEXT)
    page.get_by_label("Example clauses").fill("\n".join(EXAMPLES))
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("1 finding would change")).to_be_visible()
    for counterexamples in (PETS, ""):
        page.get_by_role("button", name="Not this one").click()
        expect(page.get_by_label("Counterexamples")).to_have_value(counterexamples)
    expect(page.get_by_text("Preview again")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name=KEY)).to_be_visible()
    page.get_by_role("button", name="Analyse again").click()
    eventually(lambda: IndexedFinding.objects.filter(workspace=site.workspace, rationale_id=KEY).exists())

    once_loaded(page.get_by_text("being analysed again"))
    page.reload()
    page.get_by_role("button", name="Not this one").click()
    expect(page.get_by_text("It leads 1 finding")).to_be_hidden()
    once_loaded(page.get_by_role("button", name="Undo")).click()
    expect(page.get_by_text("It leads 1 finding")).to_be_visible()

    pack = page.request.get("/rationales/export/?own").body().replace(b"level = 2", b"level = 3")
    page.goto("/rationales/import/")
    page.get_by_label("Rationale pack").set_input_files({"name": "a.toml", "mimeType": "", "buffer": pack})
    page.get_by_role("button", name="Import").click()
    once_loaded(page.get_by_label("Take the pack’s")).check()
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Would change level: 1")).to_be_visible()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Saved 1 change")).to_be_visible()
