"""A workspace's model versions, and which of them are live."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from claudette.accounts import audit
from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.documents.reports import lock_workspace
from claudette.learning.families import FAMILIES, Family
from claudette.learning.models import Promotion, TrainingRun
from claudette.leases.models import State

AUTOMATIC = "automation"


def runs(workspace: Workspace, family: Family) -> QuerySet[TrainingRun]:
    """Newest first."""
    return scoped(workspace, TrainingRun).filter(family=family.id).defer("snapshot").order_by("-number")


def versions(workspace: Workspace) -> list[TrainingRun]:
    """Each says whether it is `live`. A shipped model is version 0, which has no row."""
    found = []
    for family in FAMILIES.values():
        shipped = TrainingRun(family=family.id, number=0, model_id=family.shipped_id)
        shipped.state, shipped.progress, shipped.created_at = State.DONE, 1, None  # type: ignore[assignment]
        live = live_number(workspace, family)
        for run in (*runs(workspace, family), shipped):
            run.live = run.number == live
            found.append(run)
    return found


def promotions(workspace: Workspace, family: Family) -> QuerySet[Promotion]:
    """Newest first."""
    return scoped(workspace, Promotion).filter(family=family.id).order_by("-pk")


def chosen_run(workspace: Workspace, family: Family) -> TrainingRun | None:
    """The version that was last made live. If it is outdated, the shipped model serves in its place."""
    chosen = promotions(workspace, family).values_list("run", flat=True).first()
    return runs(workspace, family).filter(pk=chosen).first() if chosen else None


def live_run(workspace: Workspace, family: Family) -> TrainingRun | None:
    return run if (run := chosen_run(workspace, family)) and not run.outdated else None


def live_number(workspace: Workspace, family: Family) -> int:
    return run.number if (run := live_run(workspace, family)) else 0


def rollback_number(workspace: Workspace, family: Family) -> int | None:
    """The version that the live one first replaced, so that rolling back twice goes further back."""
    promoted = promotions(workspace, family).values_list("run__carries", "run__number")[::-1]
    numbers = [0, *(carries or number or 0 for carries, number in promoted)]
    return numbers[numbers.index(numbers[-1]) - 1] if numbers[-1] else None


def add_run(workspace: Workspace, family: Family, by: str, **fields: Any) -> TrainingRun:
    """Callers hold the lock."""
    run = TrainingRun(workspace=workspace, family=family.id, base=family.shipped_id, **fields)
    run.number = runs(workspace, family).aggregate(last=Max("number", default=0))["last"] + 1
    run.started_by = by[:200]
    run.save()
    audit.record(workspace, by, "training.started", f"{family.id} {run.number}", judgements=len(run.snapshot))
    return run


def successors(run: TrainingRun) -> QuerySet[TrainingRun]:
    """The runs that learn an outdated version's snapshot again, on today's shipped model."""
    family = FAMILIES[run.family]
    return runs(run.workspace, family).filter(carries=run.carries or run.number, base=family.shipped_id)


def carry_forward(run: TrainingRun, by: str) -> None:
    """Callers hold the lock."""
    taken_over = {"snapshot": run.snapshot, "last_judgement": run.last_judgement}
    add_run(run.workspace, FAMILIES[run.family], by, carries=run.carries or run.number, **taken_over)


@transaction.atomic
def promote(workspace: Workspace, family: Family, number: int, by: str, replacing: int | None = None) -> None:
    """Makes a version live, which is also how to roll back. With `replacing`, only if that one still is.

    An outdated version goes live through its successor, which is trained if there is none.
    """
    lock_workspace(workspace.pk)
    run = runs(workspace, family).filter(number=number, model_file__isnull=False).first()
    if number and not run:
        message = _("Version %(number)d is unfinished, discarded or unknown, and cannot go live.")
        raise ValidationError(message % {"number": number})
    chosen = chosen_run(workspace, family)
    if replacing not in (None, replaced := chosen.number if chosen else 0):
        return
    if run and run.outdated:
        run = successors(run).filter(model_file__isnull=False).first() or run
    if run and run.outdated and not any(each.pending for each in successors(run)):
        carry_forward(run, by)
    if run != chosen:
        Promotion.objects.create(workspace=workspace, family=family.id, run=run, by=by[:200])
        audit.record(workspace, by, "model.promoted", f"{family.id} {number}", replaced=replaced)
