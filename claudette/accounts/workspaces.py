from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction

from claudette.accounts.audit import record
from claudette.accounts.models import Membership, Role, Workspace

FIRST_WORKSPACE = "My workspace"


@transaction.atomic
def site_owner() -> User:
    """The person who runs this site. Made on first use, with a workspace and no password."""
    owner = User.objects.filter(is_superuser=True).order_by("pk").first()
    if owner is None:
        owner = User.objects.create(username="owner", password=make_password(None), is_superuser=True)
        if not Workspace.objects.filter(name=FIRST_WORKSPACE).exists():
            create_workspace(FIRST_WORKSPACE, owner)
    return owner


@transaction.atomic
def create_workspace(name: str, owner: User) -> Workspace:
    workspace = Workspace.objects.create(name=name)
    Membership.objects.create(workspace=workspace, user=owner, role=Role.OWNER)
    record(workspace, owner, "workspace.created", name)
    return workspace


@transaction.atomic
def workspace_named(name: str) -> Workspace:
    """For commands: a workspace that does not exist yet is made for the site's owner."""
    owner = site_owner()
    return Workspace.objects.filter(name=name).first() or create_workspace(name, owner)


def anonymous_workspace() -> Workspace:
    # Forms strip spaces, so nobody can take this name first.
    return Workspace.objects.get_or_create(anonymous=True, name=" anonymous")[0]
