"""Saving a workspace's rules, and which of them are in force."""

from difflib import unified_diff

from django.contrib.auth.models import User
from django.db import transaction

from claudette.accounts import audit
from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.documents.reports import lock_workspace
from claudette.knowledge.editing import StaleEditError
from claudette.rule_editor.models import RulesVersion


def latest_version(workspace: Workspace) -> RulesVersion:
    """The version in force, or an empty version 0."""
    return scoped(workspace, RulesVersion).first() or RulesVersion(workspace=workspace, number=0)


@transaction.atomic
def save_version(workspace: Workspace, text: str, based_on: int, note: str, user: User) -> RulesVersion:
    """Saves checked rules as the next version."""
    lock_workspace(workspace.pk)
    if latest_version(workspace).number != based_on:
        raise StaleEditError
    audit.record(workspace, user, "rules.saved", based_on + 1)
    return RulesVersion.objects.create(
        workspace=workspace, number=based_on + 1, text=text, note=note, author=str(user)[:200]
    )


def differences(old: str, new: str) -> list[tuple[str, str]]:
    """The lines that were "added" and "removed"."""
    lines = list(unified_diff(old.splitlines(), new.splitlines(), n=0))[2:]
    kinds = {"+": "added", "-": "removed"}
    return [(kinds[line[0]], line[1:]) for line in lines if line[0] in kinds and line[1:].strip()]
