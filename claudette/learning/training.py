"""What the training worker does with a claimed run."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from django.db import transaction

from claudette.accounts.models import Workspace
from claudette.analysis import Analyzer
from claudette.documents.analyzers import model_path
from claudette.documents.cache import ClauseCache
from claudette.documents.configuration import current_draft
from claudette.documents.models import StoredModel
from claudette.documents.reports import lock_workspace
from claudette.home import home
from claudette.learning import versions
from claudette.learning.comparison import compare
from claudette.learning.families import FAMILIES, Family
from claudette.learning.material import gather
from claudette.learning.models import Automation, TrainingRun
from claudette.leases.models import JobFailedError
from claudette.translation import gettext_noop
from memnet.encoders import ModelError
from memnet.memory import Memory
from memnet.model_file import ModelFile
from memnet.tuning import Lesson, Progress, fine_tune

KEPT_CANDIDATES = 5


def train(run: TrainingRun) -> None:
    """A version is the shipped model plus one snapshot, so a judgement taken back is unlearnt."""
    workspace, family = run.workspace, FAMILIES[run.family]
    draft, cache, material = current_draft(workspace), ClauseCache(run.workspace_id), gather(run)
    if not material.lessons:
        raise JobFailedError(gettext_noop("Every judged clause is held out or deleted. Judge more first."))
    live = versions.live_run(workspace, family)

    def flags(model: Path) -> list[set[str]]:
        """Through the analyzer that users get. A term that is set aside is still of its kind."""
        analyzer = Analyzer(draft.rationales, draft.without, models=[model], cache=cache)
        passages = [*(lesson.passage for lesson in material.held_out), *material.witnesses]
        clauses = analyzer.judge([passage.whole for passage in passages], family.languages[0])
        return [{each.category for each in clause.weighed} for clause in clauses]

    try:
        lessons, taught = [*material.lessons, *map(Lesson, material.anchors)], Memory(draft.rationales).taught
        candidate = fine_tune(ModelFile.load(family.shipped_file), lessons, _reporter(run), taught, cache)
        run.write(stage="comparing", progress=0.7)
        with TemporaryDirectory(dir=home()) as scratch:
            (path := Path(scratch, "candidate.safetensors")).write_bytes(data := candidate.to_bytes())
            before = flags(model_path(live.model_file) if live and live.model_file else family.shipped_file)
            after = flags(path)
    except ModelError as error:
        raise JobFailedError(str(error)) from error
    labels, pairs = [lesson.labels for lesson in material.held_out], list(zip(before, after, strict=True))
    comparison = compare(zip(labels, before, after, strict=False), pairs[len(labels) :])

    with run.finishing(
        progress=1,
        base=candidate.settings.base,
        model_id=candidate.id,
        trained_on=len(material.lessons),
        compared_with=live.number if live else 0,
        results=msgspec.to_builtins(comparison),
    ):
        run.model_file = StoredModel.objects.create(workspace=workspace, data=data)
        run.save(update_fields=["model_file"])
        chosen = versions.chosen_run(workspace, family)
        if chosen and chosen.outdated and run in versions.successors(chosen):
            versions.promote(workspace, family, run.number, versions.AUTOMATIC, replacing=chosen.number)
        elif comparison.verdict.kind == "better" and Automation.of(workspace).promote and not run.carries:
            versions.promote(workspace, family, run.number, versions.AUTOMATIC, replacing=run.compared_with)
    discard_old_candidates(workspace, family)


@transaction.atomic
def discard_old_candidates(workspace: Workspace, family: Family) -> None:
    """Only those that were never live, because no analysis can name one."""
    lock_workspace(workspace.pk)
    never_live = versions.runs(workspace, family).filter(promotion=None, model_file__isnull=False)
    for old in never_live[KEPT_CANDIDATES:]:
        assert old.model_file
        model_path(old.model_file).unlink(missing_ok=True)
        old.model_file.delete()


def _reporter(run: TrainingRun) -> Progress:
    """Writing is also how a run learns that it was cancelled."""
    due = 0.0

    def report(done: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            run.write(stage="learning", progress=0.05 + 0.65 * done)
            due = time.monotonic() + 1

    return report
