from importlib.resources import files

from playwright.sync_api import expect

from claudette.documents.models import Feedback
from tests.support.factories import make_document


def test_upload_a_contract_open_a_rationale_and_give_feedback(site, page):
    page.goto("/")
    page.set_input_files("[name=files]", str(files("claudette.documents") / "sample.md"))
    page.get_by_role("button", name="Analyse", exact=True).click()
    page.locator(".flagged", has_text="terminate your account").click(timeout=120_000)

    panel = page.locator("#panel")
    expect(panel.get_by_role("heading", name="Unilateral termination")).to_be_visible()
    expect(panel.locator(".reasons details[open]").first).to_contain_text("Matching words")
    panel.locator("#right-unilateral_termination").click()
    expect(panel.locator("#right-unilateral_termination")).to_have_attribute("aria-pressed", "true")
    feedback = Feedback.objects.get(workspace=site.workspace)
    assert (feedback.kind, feedback.user) == ("right", page.user) and "terminate" in feedback.text
    page.reload()
    expect(page.locator(".clause:has(.noted)")).to_contain_text("terminate your account")
    panel.get_by_role("button", name="Withdraw").click()
    expect(page.locator(".noted")).to_have_count(0)


def test_keyboard_filter_and_link(site, page):
    address = make_document(site.workspace).get_absolute_url()
    page.goto(address)
    heading = page.locator("#explanation h2").first
    page.keyboard.press("j")
    expect(heading).to_have_text("Limitation of liability")
    assert page.url.endswith("#c4")

    page.keyboard.press("Shift+J")
    page.keyboard.press("Enter")
    expect(page.locator("#explanation")).to_be_focused()
    expect(heading).to_have_text("Not flagged")
    page.get_by_label("Category").select_option(label="Unilateral change")
    page.get_by_role("button", name="Send").press("Enter")
    expect(page.locator("#explanation")).to_contain_text("Saved")
    assert Feedback.objects.values_list("kind", "position").get(workspace=site.workspace) == ("missed", 5)

    page.locator("#summary").get_by_role("button", name="Unilateral termination").press("Enter")
    expect(page.locator("#counter")).to_have_text("1 / 1")
    page.get_by_label("Hide the rest").check()
    expect(page.locator("#paper .clause:visible")).to_have_count(1)

    page.get_by_role("button", name="Show near misses").click()
    expect(page.locator("#paper .clause:visible")).to_contain_text("add new features")

    page.goto("/")
    page.goto(f"{address}#c4")
    expect(heading).to_have_text("Limitation of liability")


def test_on_a_phone_nothing_overflows_and_the_explanation_is_a_sheet(site, open_page):
    page = open_page(viewport={"width": 360, "height": 740})
    for address in ("/", make_document(site.workspace).get_absolute_url()):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    menu = page.locator("main .menu").first
    menu.locator("summary").click()
    expect(menu.locator("> div")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(page.locator("#explanation")).to_be_hidden()
    page.get_by_role("button", name="Next finding").click()
    expect(page.locator("#explanation h2").first).to_have_text("Unilateral termination")
    expect(page.locator("#c2")).to_be_in_viewport()
    page.get_by_role("button", name="Close", exact=True).click()
    expect(page.locator("#explanation")).to_be_hidden()


def test_the_list_s_refresh_does_not_undo_a_search(site, page):
    for name in ("alpha", "beta"):
        site.workspace.documents.create(name=name)  # they wait for ever, so the list keeps refreshing
    page.goto("/")
    held = []
    page.route(page.url, lambda route: held.append(route))
    with page.expect_request(page.url):
        pass
    page.get_by_label("Search by name").fill("beta")
    expect(page.locator("#library li")).to_have_count(1)
    held[0].continue_()
    with page.expect_response(lambda response: "q=beta" in response.url):
        pass
    expect(page.locator("#library li")).to_have_count(1)
