from typing import Any

from django.dispatch import receiver

from claudette.accounts.models import Workspace
from claudette.documents.configuration import Draft
from claudette.documents.signals import configuring
from claudette.learning.families import FAMILIES
from claudette.learning.versions import promotions


@receiver(configuring)
def add_live_models(workspace: Workspace, draft: Draft, **_: Any) -> None:
    for family in FAMILIES.values():
        if file := promotions(workspace, family).values_list("run__model_file", flat=True).first():
            draft.model_files.append(file)
