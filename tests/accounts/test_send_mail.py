"""Invitations and reset links, through a real mail server."""

import re

import pytest

from claudette.accounts.models import Role

INVITATION = {"email": "bo@example.org", "role": Role.VIEWER}


def test_an_accepted_invitation_is_sent_and_not_shown(owner, workspace, client, mail_server):
    workspace.name = "Dział prawny"
    workspace.save()
    assert "/join/" not in owner.post("/people/", INVITATION, follow=True).text
    (mail,) = mail_server.received
    assert mail["To"] == "bo@example.org" and "Dział prawny" in mail.get_content()
    assert client.get(re.search(r"http\S+", mail.get_content())[0]).status_code == 200


@pytest.mark.parametrize("manner", ["refuses", "hangs"])
def test_nobody_is_told_that_an_unsent_link_is_on_its_way(owner, viewer, client, mail_server, manner):
    mail_server.manner = manner
    page = owner.post("/people/", INVITATION)
    assert "No e-mail was sent" in page.text and client.get(page.context["link"]).status_code == 200
    page = client.post("/reset/", {"email": viewer.user.email}, follow=True).text
    assert "could not be sent" in page and "on its way" not in page
    assert not mail_server.received


@pytest.mark.parametrize("manner", ["accepts", "refuses", "refuses the text", "hangs"])
def test_the_answer_does_not_tell_who_has_an_account(viewer, client, mail_server, manner):
    mail_server.manner = manner
    addresses = (viewer.user.email, "nobody@example.org", "nobody@żółć.example.org")
    answers = {client.post("/reset/", {"email": each}).status_code for each in addresses}
    assert answers == {200 if manner in ("refuses", "hangs") else 302}
    assert [mail["To"] for mail in mail_server.received] == [viewer.user.email] * (manner == "accepts")
