from playwright.sync_api import expect

from tests.api.clients import TERMS, zipped


def test_a_batch_is_sent_followed_and_downloaded(page):
    page.goto("/batches/")
    archive = zipped({"good.txt": TERMS, "empty.txt": ""})
    page.set_input_files("#files", {"name": "all.zip", "mimeType": "application/zip", "buffer": archive})
    page.get_by_role("button", name="Start the batch").click()
    expect(page.get_by_text("2 of 2 done")).to_be_visible()
    expect(page.get_by_role("row", name="empty.txt")).to_contain_text("it holds no text")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert "good.txt" in download.value.path().read_text()


def test_a_new_key_works_on_the_reference_page_until_revoked(page):
    page.goto("/keys/")
    page.get_by_label("Name").fill("Procurement")
    page.get_by_role("button", name="Create the key").click()
    key = page.input_value("#secret")

    page.get_by_role("link", name="API reference").click()
    page.get_by_role("button", name="Authorize").first.click()
    page.locator(".modal-ux input").fill(key)
    page.locator(".modal-ux .authorize").click()
    page.locator(".modal-ux .btn-done").click()
    page.get_by_text("List Batches").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"items": []')

    page.goto("/keys/")
    assert key not in page.content()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("The key is revoked.")).to_be_visible()
    assert page.request.get("/api/v1/batches", headers={"Authorization": f"Bearer {key}"}).status == 401
