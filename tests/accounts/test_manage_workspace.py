import pytest

from claudette.accounts.models import Role, Workspace
from claudette.accounts.workspaces import site_owner, workspace_named
from claudette.api.keys import create_key
from claudette.review.models import Judgement
from tests.support.factories import client_for, make_member
from tests.support.judgements import judge_clause


def change(owner, member, **data):
    return owner.post(f"/people/{member.user.memberships.get().pk}/", data, follow=True)


def test_a_new_role_and_a_removal_count_at_once_and_are_logged(owner, viewer, stranger, document):
    change(owner, viewer, role=Role.OWNER)
    assert viewer.get("/people/").status_code == 200
    change(owner, viewer, remove="")
    assert viewer.get(document.get_absolute_url()).url == "/workspaces/"
    assert [event.action for event in owner.get("/audit/").context["page"]] == [
        "member.removed",
        "member.role_changed",
    ]
    assert len(owner.get("/audit/?q=removed").context["page"]) == 1
    assert not stranger.get("/audit/").context["page"]


@pytest.mark.parametrize("data", [{"remove": ""}, {"role": Role.VIEWER}])
def test_the_last_owner_stays(owner, data):
    assert "needs an owner" in change(owner, owner, **data).text
    assert owner.user.memberships.get().role == Role.OWNER


def test_only_the_site_owner_creates_workspaces(owner):
    owner.post("/workspaces/", {"name": "Mine"})
    client_for(site_owner()).post("/workspaces/", {"name": "Legal"})
    assert not Workspace.objects.filter(name="Mine").exists()
    assert workspace_named("Legal").memberships.get().user == site_owner()


@pytest.mark.parametrize("step", [{"remove": ""}, {"role": Role.EXPERT, "keys_seen": ""}])
def test_an_owners_links_and_keys_end_with_the_role(owner, viewer, workspace, client, step):
    leaver = client_for(make_member(workspace))
    link = leaver.post(f"/people/{viewer.user.memberships.get().pk}/reset/").context["link"]
    makers = {"Forgotten": leaver, "Needed": leaver, "Not theirs": owner}
    keys = [create_key(workspace, name, ["read"], maker.user) for name, maker in makers.items()]
    removal = owner.get(f"/people/{leaver.user.memberships.get().pk}/")
    for asking in (removal, change(owner, leaver, role=Role.EXPERT)):
        assert [name in asking.text for name in makers] == [True, True, False]
    assert client.get(link).status_code == 200

    change(owner, leaver, **step, keep=keys[1][:12])
    assert client.get(link).status_code == 410
    answers = [client.get("/api/v1/batches", headers={"Authorization": f"Bearer {key}"}) for key in keys]
    assert [answer.status_code for answer in answers] == [401, 200, 200]


def test_the_audit_log_is_in_words(owner):
    owner.post("/keys/", {"name": "Script", "scopes": ["read", "write"]})
    page = owner.get("/audit/").text
    assert "Created an API key" in page and "scopes: read, write" in page and "key.created" not in page


def test_the_site_owner_stays_one_reviewer_after_choosing_an_address(db):
    clause, password = "We may close your account.", "a long enough phrase"
    judge_clause(site_owner(), clause)
    choice = {"email": "me@example.org", "new_password1": password, "new_password2": password}
    client_for(site_owner()).post("/account/", choice)
    item = judge_clause(site_owner(), clause, unilateral_termination=(3, "TER-24"))
    assert {each.author for each in Judgement.objects.all()} == {"me@example.org"} and not item.disputed
