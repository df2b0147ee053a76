import re

from django.test import Client

from claudette.accounts.models import Membership, Role

CHOICE = {"new_password1": "a long enough phrase", "new_password2": "a long enough phrase"}


def ask_for_link(owner, member, workspace):
    return owner.post(f"/people/{workspace.memberships.get(user=member.user).pk}/reset/")


def test_by_e_mail_and_other_sessions_end(client, viewer, settings, mailoutbox):
    settings.SENDS_EMAIL = True
    unknown, known = (
        client.post("/reset/", {"email": each}) for each in ("no@example.org", viewer.user.email)
    )
    assert unknown.url == known.url
    (mail,) = mailoutbox
    link = re.search(r"http\S+", mail.body)[0]
    assert client.post(link, CHOICE).url == "/"
    assert Client().login(username=viewer.user.email, password=CHOICE["new_password1"])
    assert viewer.get("/").status_code == 302
    assert Client().get(link).status_code == 410


def test_without_e_mail_only_an_owner_is_shown_the_link(client, owner, viewer, workspace):
    assert "sends no e-mail" in client.post("/reset/", {"email": viewer.user.email}).text
    assert not viewer.user.links.exists()
    assert client.post(ask_for_link(owner, viewer, workspace).context["link"], CHOICE).url == "/"


def test_an_owner_gets_no_link_to_an_account_that_is_in_other_workspaces(owner, stranger, workspace):
    Membership.objects.create(workspace=workspace, user=stranger.user, role=Role.VIEWER)
    assert ask_for_link(owner, stranger, workspace).status_code == 403


def test_joining_another_workspace_ends_a_link_made_before(client, owner, viewer, stranger, workspace):
    link = ask_for_link(owner, viewer, workspace).context["link"]
    viewer.post(stranger.post("/people/", {"email": viewer.user.email, "role": 1}).context["link"])
    assert client.get(link).status_code == 410


def test_a_new_link_cancels_the_older_one(client, owner, viewer, workspace):
    older, newer = (ask_for_link(owner, viewer, workspace).context["link"] for _ in range(2))
    assert [client.get(link).status_code for link in (older, newer)] == [410, 200]
    client.post(newer, CHOICE)
    assert "Changed their password" in owner.get("/audit/?q=changed").text
