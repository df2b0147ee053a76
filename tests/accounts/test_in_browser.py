"""What base.js gives every page."""

from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from claudette.accounts.links import issue
from claudette.accounts.models import Link, Membership, Role
from claudette.api.models import ApiKey
from tests.support.factories import make_document, make_workspace
from tests.support.live import once_loaded

PASSWORD = "a long enough phrase"


def test_a_double_click_and_a_reload_make_one_key_in_this_tabs_workspace(site, page):
    Membership.objects.create(workspace=(other := make_workspace()), user=page.user, role=Role.OWNER)
    page.goto("/keys/")
    page.context.new_page().goto(f"/w/{other.pk}/")
    page.get_by_label("Name").fill("Script")
    page.get_by_role("button", name="Create the key").dblclick()
    once_loaded(page.locator("#secret"))
    page.reload()
    expect(page.get_by_text("sent already")).to_be_visible()
    assert ApiKey.objects.get(created_by=page.user).workspace == site.workspace
    expect(page.get_by_label("Name")).to_be_empty()


def test_typing_outlasts_a_click_away_and_a_new_sign_in(site, page):
    page.user.password = make_password(PASSWORD, hasher="pbkdf2_sha256")  # the site knows no quick hasher
    page.user.save()
    page.goto(issue(Link.Purpose.SIGN_IN, user=page.user))
    page.goto("/people/")
    address = page.get_by_label("E-mail address")
    address.fill("bo@example.org")
    page.get_by_label("Role", exact=True).select_option("expert")
    page.get_by_role("link", name="Batches").click()
    once_loaded(page.get_by_role("button", name="Start the batch"))  # Chromium cannot go back mid-load
    page.go_back()
    expect(address).to_have_value("bo@example.org")

    Session.objects.all().delete()
    page.get_by_role("button", name="Invite").click()
    once_loaded(page.get_by_label("Password")).fill(PASSWORD)
    address.fill(page.user.email)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text("What you had typed here is back")).to_be_visible()
    page.get_by_role("button", name="Invite").click()
    once_loaded(page.locator("#link"))
    assert site.workspace.invitations.values_list("email", "role").get() == ("bo@example.org", Role.EXPERT)
    expect(address).to_be_empty()
    page.go_back()
    expect(page.locator("#link")).to_have_count(0)
    expect(address).to_be_empty()


def test_a_refused_click_says_why(site, open_page):
    page, document = open_page(Role.ANNOTATOR), make_document(site.workspace)
    page.goto(document.get_absolute_url())
    feedback = page.locator("form[hx-post] button").first
    page.user.memberships.update(role=Role.VIEWER)
    feedback.click()
    expect(page.locator("#toast")).to_contain_text("needs the annotator role")
    page.user.memberships.all().delete()
    feedback.click()
    expect(page.locator("#toast")).to_contain_text("not a member")
