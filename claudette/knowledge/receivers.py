from typing import Any

from django.dispatch import receiver

from claudette.accounts.models import Workspace
from claudette.documents.configuration import Draft
from claudette.documents.signals import configuring
from claudette.knowledge.catalogue import entries, own_rationales, retired_built_ins, wants_high_recall


@receiver(configuring)
def add_rationales(workspace: Workspace, draft: Draft, **_: Any) -> None:
    catalogue = entries(workspace)
    draft.rationales += own_rationales(catalogue)
    draft.without += retired_built_ins(catalogue)
    draft.high_recall = wants_high_recall(workspace)
