import pytest

from claudette.accounts.models import Role, Workspace
from claudette.accounts.workspaces import site_owner, workspace_named
from tests.support.factories import client_for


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
