from playwright.sync_api import expect

from tests.portfolio.terms import NEW, OLD, TERMINATION


def test_add_two_versions_compare_them_and_drill_down(page):
    page.goto("/portfolio/")
    page.get_by_role("link", name="Add a service").click()
    page.get_by_label("Name").fill("Acme")
    page.get_by_role("button", name="Save").click()
    for text, day in ((OLD, "2020-01-01"), (NEW, "2024-01-01")):
        page.get_by_label("File").set_input_files(
            {"name": "a.md", "mimeType": "text/plain", "buffer": text.encode()}
        )
        page.get_by_label("Date of these terms").fill(day)
        with page.expect_navigation():
            page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("link", name="2 differences").click()
    expect(page.locator(".change").first).to_contain_text("New: Unilateral termination")
    expect(page.locator("del")).to_have_text(["30"])

    page.get_by_role("link", name="Portfolio").click()
    page.locator("a.cell[href*=ending]").click()
    page.locator(".hit", has_text=TERMINATION).get_by_role("link", name="Acme").click()
    page.locator("summary", has_text="Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="PDF report").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
