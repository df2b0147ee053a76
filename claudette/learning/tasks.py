from contextlib import suppress
from itertools import product

from django.core.exceptions import ValidationError

from claudette.celery import periodic
from claudette.learning.families import FAMILIES
from claudette.learning.models import Automation
from claudette.learning.snapshots import count_judged, start_run
from claudette.learning.versions import AUTOMATIC, runs


@periodic(seconds=60)
def start_due_runs() -> None:
    """A run that failed or was cancelled counts as the last one, so it is not repeated for ever."""
    wanted = Automation.objects.filter(threshold__isnull=False).select_related("workspace")
    for automation, family in product(wanted, FAMILIES.values()):
        workspace = automation.workspace
        new = count_judged(workspace, family, since=runs(workspace, family).first())
        if automation.threshold and new >= automation.threshold:
            with suppress(ValidationError):  # too few of them are in the built-in categories
                start_run(workspace, family, AUTOMATIC)
