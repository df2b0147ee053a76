"""What the training worker does with a claimed run."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from claudette.analysis import Analyzer
from claudette.documents import models as documents
from claudette.documents.analyzers import model_path
from claudette.documents.cache import ClauseCache
from claudette.documents.configuration import current_draft
from claudette.home import home
from claudette.learning import versions
from claudette.learning.comparison import Comparison, compare
from claudette.learning.discarding import discard_old_candidates
from claudette.learning.families import FAMILIES
from claudette.learning.material import Material, gather
from claudette.learning.models import Automation, TrainingRun
from claudette.leases.models import JobFailedError
from memnet.encoders import ModelError
from memnet.model_file import ModelFile
from memnet.passage import Passage
from memnet.tuning import Lesson, Progress, fine_tune


def train(run: TrainingRun) -> None:
    """A version is the shipped model plus one snapshot, so a judgement taken back is unlearnt."""
    family = FAMILIES[run.family]
    try:
        run.write(stage="Gathering the judgements", progress=0)
        shipped = ModelFile.load(family.shipped_file)
        material = gather(run)
        if not material.lessons:
            raise JobFailedError("Every judged clause is held out or deleted. Judge more, and try again.")
        lessons = [*material.lessons, *(Lesson(Passage(text)) for text in material.anchors)]
        candidate = fine_tune(shipped, lessons, _reporter(run), current_draft(run.workspace).rationales)
        run.write(stage="Comparing it with the live model", progress=0.7)
        live, data = versions.live_run(run.workspace, family), candidate.to_bytes()
        with TemporaryDirectory(dir=home()) as scratch:
            (path := Path(scratch, "candidate.safetensors")).write_bytes(data)
            live_path = model_path(live.model_file) if live and live.model_file else family.shipped_file
            comparison = _compare(run, material, live_path, path)
    except ModelError as error:
        raise JobFailedError(str(error)) from error

    with run.finishing(
        progress=1,
        model_id=candidate.id,
        trained_on=len(material.lessons),
        compared_with=live.number if live else 0,
        results=msgspec.to_builtins(comparison),
    ):
        run.model_file = documents.ModelFile.objects.create(workspace=run.workspace, data=data)
        run.save(update_fields=["model_file"])
        if comparison.verdict.kind == "better" and Automation.of(run.workspace).promote:
            versions.promote(
                run.workspace, family, run.number, versions.AUTOMATIC, replacing=run.compared_with
            )
    discard_old_candidates(run.workspace, family)


def _reporter(run: TrainingRun) -> Progress:
    """Writing is also how a run learns that it was cancelled."""
    due = 0.0

    def report(done: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            run.write(stage="Learning", progress=0.05 + 0.65 * done)
            due = time.monotonic() + 1

    return report


def _compare(run: TrainingRun, material: Material, *models: Path) -> Comparison:
    """Through the analyzer that users get, with the workspace's rationales."""
    draft, cache = current_draft(run.workspace), ClauseCache(run.workspace_id)
    texts = [*(example.passage.text for example in material.held_out), *material.witnesses]
    flags = []
    for path in models:
        analyzer = Analyzer(draft.rationales, draft.without, models=[path], cache=cache)
        clauses = analyzer.judge(texts, FAMILIES[run.family].languages[0])
        flags.append([{finding.category for finding in clause.findings} for clause in clauses])
    live, candidate = flags
    pairs = list(zip(live, candidate, strict=True))
    labels = [{c: bool(truth) for c, truth in example.labels.items()} for example in material.held_out]
    return compare(zip(labels, live, candidate, strict=False), pairs[len(labels) :])
