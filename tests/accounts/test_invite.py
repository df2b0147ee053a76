from django.test import Client

from claudette.accounts.models import Link, Membership, Role
from tests.support.factories import client_for, make_member

CHOICE = {"new_password1": "a long enough phrase", "new_password2": "a long enough phrase"}


def invite(owner, email="bo@example.org", role=Role.EXPERT):
    return owner.post("/people/", {"email": email, "role": role}).context["link"]


def test_a_newcomer_chooses_a_password_and_joins_once(owner, client, workspace):
    link = invite(owner, "Bo@Example.org")
    assert client.post(link, {"new_password1": "short", "new_password2": "short"}).status_code == 200
    assert workspace.name in client.post(link, CHOICE, follow=True).text
    assert workspace.memberships.get(user__username="bo@example.org").role == Role.EXPERT
    assert Client().post(link, CHOICE).status_code == 410


def test_the_link_alone_does_not_open_an_existing_account(owner, stranger, client, workspace):
    link = invite(owner, stranger.user.email)
    for other in (client, owner):
        assert "Sign in with that address" in other.post(link, CHOICE).text
    assert not workspace.memberships.filter(user=stranger.user).exists()
    assert stranger.post(link, follow=True).wsgi_request.workspace == workspace


def test_a_withdrawn_invitation_is_dead(owner, client):
    link = invite(owner)
    owner.post(f"/people/invitations/{Link.objects.get().pk}/withdraw/")
    assert client.get(link).status_code == 410


def test_an_owner_who_is_removed_takes_their_invitations_along(owner, workspace, client):
    leaver = make_member(workspace)
    link = invite(client_for(leaver), role=Role.OWNER)
    owner.post(f"/people/{Membership.objects.get(user=leaver).pk}/", {"remove": ""})
    assert client.get(link).status_code == 410
