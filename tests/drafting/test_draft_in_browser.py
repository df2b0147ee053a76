import io

import docx
from playwright.sync_api import expect

from claudette.accounts.models import Role
from claudette.drafting import editing
from tests.support.factories import make_document

TERMS = """Terms of Service

1. Your account

You must keep your password secret. We may terminate your account at any time, for any reason, without notice.

2. Liability

We are not liable for any damages whatsoever, including personal injury or death caused by our negligence.

3. Contact

You can write to us with any questions about these terms.
"""


def word_file():
    word = docx.Document()
    for text in TERMS.strip().split("\n\n"):
        word.add_paragraph(text, "Normal" if text.endswith(".") else "Heading 1")
    word.sections[0].header.paragraphs[0].text = "Northwind"
    word.save(file := io.BytesIO())
    return {"name": "terms.docx", "mimeType": "application/octet-stream", "buffer": file.getvalue()}


def test_from_upload_to_redline_and_new_version(page):
    page.goto("/")
    page.set_input_files("[name=files]", word_file())
    page.get_by_role("button", name="Analyse", exact=True).click()
    page.get_by_role("button", name="Fix", exact=True).click()
    card, counter = page.locator(".passage:visible"), page.locator("#left")
    expect(counter).to_contain_text("2 left")
    expect(card.locator("del")).to_contain_text("without notice")
    expect(card.locator(".checks .missing").first).to_be_visible()

    page.keyboard.press("e")
    page.keyboard.type("45")  # over the first blank
    expect(card.locator(".checks")).to_contain_text("You are told beforehand.")
    page.keyboard.press("Control+Enter")
    expect(card).to_contain_text("Limitation of liability")
    page.keyboard.press("n")
    page.keyboard.type("Ask our insurer.")
    page.keyboard.press("Enter")
    expect(counter).to_contain_text("1 kept")

    page.reload()
    expect(page.locator("#paper")).to_contain_text("45 days")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the redline").click()
    redline = docx.Document(download.value.path().open("rb"))
    assert "45 days" in "".join(redline.element.xpath("//w:ins//w:t/text()"))
    assert "liable" not in "".join(redline.element.xpath("//w:delText/text()"))
    assert any("Ask our insurer." in comment.text for comment in redline.comments)
    assert redline.sections[0].header.paragraphs[0].text == "Northwind"

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Finish").click()
    page.wait_for_url("**/compare/**")
    expect(page.locator("main")).to_contain_text("45 days")


def test_a_colleagues_edit_is_shown_and_neither_is_lost(site, open_page):
    first, second = open_page(), open_page(Role.ANNOTATOR)
    draft = editing.start(make_document(site.workspace), first.user)
    for page in (first, second):
        page.route("**/state/**", lambda route: route.abort())
        page.goto(draft.get_absolute_url())
    first.keyboard.press("e")
    first.locator("textarea:visible").fill("We never close accounts.")
    expect(first.locator("#paper")).to_contain_text("never close accounts")
    second.keyboard.press("e")
    expect(second.locator(".conflict:visible")).to_contain_text(first.user.username)
    expect(second.locator(".conflict:visible")).to_contain_text("We never close accounts.")
    second.locator("textarea:visible").fill("You may close your account.")
    assert draft.passages.first().text == "We never close accounts."
    second.get_by_role("button", name="Keep mine").click()
    expect(second.locator("#drafting:not([data-saving]) ins").filter(has_text="You")).not_to_have_count(0)
    expect(second.locator("#paper ins").first).to_contain_text("You")
    assert draft.passages.first().text == "You may close your account."
