"""Freezes the judgements for a run, and starts it."""

from dataclasses import dataclass

import msgspec
from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils import timezone

from claudette.accounts import audit
from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.learning.families import Family
from claudette.learning.models import MIN_JUDGEMENTS, TrainingRun
from claudette.learning.versions import locked, runs
from claudette.leases.models import State
from claudette.review.models import Judgement
from claudette.review.settled import Settled, settled_items, settled_judgements
from rationales import CATEGORIES, builtin_rationales

MAX_JUDGEMENTS = 5_000  # the newest
HELD_OUT_ONE_IN = 5


@dataclass(frozen=True)
class Lesson:
    """What was decided about a clause, as far as the trained slots can learn it."""

    item: int
    labels: dict[str, bool]
    levels: dict[str, int]
    rationales: list[str]
    held_out: bool


def lesson_of(settled: Settled, trained: dict[str, str]) -> Lesson:
    """`trained` gives each trained rationale's category.

    A flag that rests only on a workspace's own rationales is left to them: teaching it to a trained slot
    would make reports give a reason that nobody chose.
    """
    rationales = [key for key in settled.rationale_ids if key in trained]
    learnable = {*settled.unexplained, *(trained[key] for key in rationales)}
    labels = {
        category: truth
        for category, truth in settled.labels.items()
        if category in CATEGORIES and (category in learnable or not truth)
    }
    levels = {category: level for category, level in settled.levels.items() if category in labels}
    # By its words, so that no clause is trained on in one run and held out in the next.
    held_out = settled.audit or int(settled.item.key, 16) % HELD_OUT_ONE_IN == 0
    return Lesson(settled.item.pk, labels, levels, rationales, held_out)


def count_judged(workspace: Workspace, family: Family, since: TrainingRun | None = None) -> int:
    items = settled_items(workspace).filter(language__in=family.languages)
    if since:  # by id, because an imported judgement keeps its old date
        items = items.filter(judgements__pk__gt=since.last_judgement)
    return items.values("key").distinct().count()


def start_run(workspace: Workspace, family: Family, by: str) -> TrainingRun:
    """Returns the run that is under way, if there is one."""
    last_judgement = scoped(workspace, Judgement).aggregate(last=Max("pk", default=0))["last"]
    lessons = _lessons(workspace, family)
    with locked(workspace):
        latest = runs(workspace, family).first()
        if latest and latest.pending:
            return latest
        run = TrainingRun.objects.create(
            workspace=workspace,
            family=family.id,
            number=latest.number + 1 if latest else 1,
            started_by=by[:200],
            snapshot=msgspec.to_builtins(lessons),
            last_judgement=last_judgement,
        )
        audit.record(workspace, by, "training.started", f"{family.id} {run.number}", judgements=len(lessons))
    return run


def cancel_run(run: TrainingRun, by: str) -> None:
    pending = TrainingRun.objects.filter(pk=run.pk, state__in=[State.QUEUED, State.RUNNING])
    if pending.update(state=State.CANCELLED, finished_at=timezone.now()):
        audit.record(run.workspace, by, "training.cancelled", f"{run.family} {run.number}")


def _lessons(workspace: Workspace, family: Family) -> list[Lesson]:
    trained = {rationale.id: rationale.category for rationale in builtin_rationales()}
    settled = (each for each in settled_judgements(workspace) if each.item.language in family.languages)
    lessons = [lesson for each in settled if (lesson := lesson_of(each, trained)).labels][-MAX_JUDGEMENTS:]
    if len(lessons) < MIN_JUDGEMENTS:
        raise ValidationError(
            f"Retraining needs {MIN_JUDGEMENTS} judged clauses in {family.name}, not {len(lessons)}."
        )
    return lessons
