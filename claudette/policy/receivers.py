from typing import Any

from django.dispatch import receiver

from claudette.accounts.models import Workspace
from claudette.documents.configuration import Draft
from claudette.documents.signals import configuring
from claudette.policy.versions import latest_version, usable_rules


@receiver(configuring)
def add_rules(workspace: Workspace, draft: Draft, **_: Any) -> None:
    # The workspace's rationales are in the draft by now: their app comes earlier in INSTALLED_APPS.
    draft.rules = usable_rules(latest_version(workspace).text, draft)
