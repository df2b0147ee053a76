from contextlib import suppress
from itertools import product

from django.core.exceptions import ValidationError

from claudette.accounts.models import Workspace
from claudette.celery import periodic
from claudette.documents.reports import locked
from claudette.learning.families import FAMILIES
from claudette.learning.models import Automation, Promotion
from claudette.learning.snapshots import count_judged, start_run
from claudette.learning.versions import AUTOMATIC, carry_forward, chosen_run, runs, successors


@periodic(seconds=15)
def carry_live_models_forward() -> None:
    """After an upgrade. It tries once; the page of models says if that failed."""
    for family in FAMILIES.values():
        promoted = Promotion.objects.filter(family=family.id, run__isnull=False)
        earlier = promoted.exclude(run__base=family.shipped_id)
        for workspace in Workspace.objects.filter(pk__in=earlier.values("workspace")):
            if (run := chosen_run(workspace, family)) and run.outdated:
                with locked(workspace):
                    if not successors(run).exists():
                        carry_forward(run, AUTOMATIC)


@periodic(seconds=60)
def start_due_runs() -> None:
    """A run that failed or was cancelled counts as the last one, so it is not repeated for ever."""
    wanted = Automation.objects.filter(threshold__isnull=False).select_related("workspace")
    for automation, family in product(wanted, FAMILIES.values()):
        workspace = automation.workspace
        new = count_judged(workspace, family, since=runs(workspace, family).first())
        if automation.threshold and new >= automation.threshold:
            with suppress(ValidationError):  # too few clauses are settled
                start_run(workspace, family, AUTOMATIC)
