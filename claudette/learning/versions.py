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
    comparison: Comparison | None = None

    @property
    def verdict(self) -> str:
        return self.comparison.verdict.kind if self.comparison else ""


def runs(workspace: Workspace, family: Family) -> QuerySet[TrainingRun]:
    """Newest first."""
    return scoped(workspace, TrainingRun).filter(family=family.id).defer("snapshot").order_by("-number")


def versions(workspace: Workspace) -> list[Version]:
    found = []
    for family in FAMILIES.values():
        live = live_number(workspace, family)
        found += [
            Version(
                family=family.id,
                languages=family.languages,
                number=run.number,
                model_id=run.model_id,
                live=run.number == live,
                state=run.state,
                progress=run.progress,
                created_at=run.created_at,
                comparison=run.comparison,
            )
            for run in runs(workspace, family)
        ]
        found.append(Version(family.id, family.languages, 0, family.shipped_id, live == 0))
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
