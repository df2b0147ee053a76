"""Freezes the judgements for a run, and starts it."""

from dataclasses import dataclass

import msgspec
from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils.translation import gettext as _

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.documents.reports import locked
from claudette.learning.families import Family
from claudette.learning.models import MIN_JUDGEMENTS, TrainingRun
from claudette.learning.versions import add_run, runs
from claudette.review.models import Judgement
from claudette.review.settled import Settled, settled_items, settled_judgements

MAX_JUDGEMENTS = 5_000  # the newest
HELD_OUT_ONE_IN = 5


@dataclass(frozen=True)
class JudgedClause:
    item: int
    labels: dict[str, bool]  # only the categories that the judgement covered
    rationales: list[str]
    held_out: bool

    @classmethod
    def of(cls, settled: Settled) -> "JudgedClause":
        # By its words, so that no clause is trained on in one run and held out in the next.
        held_out = settled.audit or int(settled.item.key, 16) % HELD_OUT_ONE_IN == 0
        return cls(settled.item.pk, settled.labels, [*settled.rationale_ids], held_out)


def count_judged(workspace: Workspace, family: Family, since: TrainingRun | None = None) -> int:
    items = settled_items(workspace).filter(language__in=family.languages)
    if since:  # by id, because an imported judgement keeps its old date
        items = items.filter(judgements__pk__gt=since.last_judgement)
    return items.values("key").distinct().count()


def start_run(workspace: Workspace, family: Family, by: str) -> TrainingRun:
    """Returns the run that is under way, if there is one."""
    last_judgement = scoped(workspace, Judgement).aggregate(last=Max("pk", default=0))["last"]
    settled = (each for each in settled_judgements(workspace) if each.item.language in family.languages)
    judged = [JudgedClause.of(each) for each in settled if each.labels][-MAX_JUDGEMENTS:]
    if len(judged) < MIN_JUDGEMENTS:
        message = _("Retraining needs %(needed)d judged clauses in %(languages)s, not %(count)d.")
        counts = {"needed": MIN_JUDGEMENTS, "languages": family.name, "count": len(judged)}
        raise ValidationError(message % counts)
    with locked(workspace):
        latest = runs(workspace, family).first()
        if latest and latest.pending:
            return latest
        snapshot = msgspec.to_builtins(judged)
        return add_run(workspace, family, by, snapshot=snapshot, last_judgement=last_judgement)
