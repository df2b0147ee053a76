"""A workspace's model versions, and which of them are live."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from claudette.accounts import audit
from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.learning.comparison import Comparison
from claudette.learning.families import FAMILIES, Family
from claudette.learning.models import Promotion, TrainingRun

AUTOMATIC = "automation"


@dataclass(frozen=True)
class Version:
    family: str
    languages: tuple[str, ...]
    number: int  # 0 is the shipped model
    model_id: str  # as reports name it; empty until it is trained
    live: bool
    state: str = "done"
    progress: float = 1
    created_at: datetime | None = None
    verdict: str = ""
    comparison: Comparison | None = None


def runs(workspace: Workspace, family: Family) -> QuerySet[TrainingRun]:
    """Newest first."""
    return scoped(workspace, TrainingRun).filter(family=family.id).defer("snapshot").order_by("-number")


def versions(workspace: Workspace) -> list[Version]:
    found = []
    for family in FAMILIES.values():
        live, names = live_number(workspace, family), (family.id, family.languages)
        for run in runs(workspace, family):
            comparison = run.comparison
            standing = (
                run.state,
                run.progress,
                run.created_at,
                comparison.verdict.kind if comparison else "",
            )
            found.append(Version(*names, run.number, run.model_id, run.number == live, *standing, comparison))
        found.append(Version(*names, 0, family.shipped_id, live == 0))
    return found


def promotions(workspace: Workspace, family: Family) -> QuerySet[Promotion]:
    """Newest first."""
    return scoped(workspace, Promotion).filter(family=family.id).order_by("-pk")


def live_number(workspace: Workspace, family: Family) -> int:
    return promotions(workspace, family).values_list("run__number", flat=True).first() or 0


def live_run(workspace: Workspace, family: Family) -> TrainingRun | None:
    return runs(workspace, family).filter(number=live_number(workspace, family)).first()


def rollback_number(workspace: Workspace, family: Family) -> int | None:
    """The version that the live one first replaced, so that rolling back twice goes further back."""
    numbers = [
        0,
        *(n or 0 for n in promotions(workspace, family).values_list("run__number", flat=True)[::-1]),
    ]
    return numbers[numbers.index(numbers[-1]) - 1] if numbers[-1] else None


@contextmanager
def locked(workspace: Workspace) -> Iterator[None]:
    """A transaction in which nobody else starts, promotes or discards a version."""
    with transaction.atomic():
        Workspace.objects.select_for_update(no_key=True).get(pk=workspace.pk)
        yield


def promote(workspace: Workspace, family: Family, number: int, by: str, replacing: int | None = None) -> None:
    """Makes a version live, which is also how to roll back. With `replacing`, only if that one still is."""
    with locked(workspace):
        run = runs(workspace, family).filter(number=number, model_file__isnull=False).first()
        if number and not run:
            raise ValidationError(
                f"Version {number} is unfinished, discarded or unknown, and cannot go live."
            )
        live = live_number(workspace, family)
        if number != live and replacing in (None, live):
            Promotion.objects.create(workspace=workspace, family=family.id, run=run, by=by[:200])
            audit.record(workspace, by, "model.promoted", f"{family.id} {number}", replaced=live)
