"""Fetching a document, analysing it, and all that follows from its report."""

import time
from contextlib import suppress
from importlib import metadata
from itertools import accumulate

from django.db import transaction
from django.utils import timezone

from claudette.analysis import Analyzer, Report
from claudette.api.batches import close_if_finished
from claudette.api.models import Batch
from claudette.documents.analyzers import analyzer_for
from claudette.documents.cache import ClauseCache
from claudette.documents.configuration import draft_of
from claudette.documents.models import Analysis, Document, Download, StoredReport, Upload
from claudette.documents.reports import store_report
from claudette.leases import running
from claudette.leases.claims import Turns, claim, release
from claudette.leases.models import LeaseLostError, Priority, State
from claudette.leases.waking import wake
from claudette.portfolio.models import Service
from claudette.portfolio.versions import queue_refresh
from claudette.reading.document import Source
from claudette.reading.fetching import fetch
from claudette.review.exchange import adopt
from claudette.review.verdicts import add_verdicts
from memnet.encoders import download_progress

RUN_DOCUMENTS = 16
RUN_BYTES = 8_000_000
LOOK_SECONDS = 0.1
_overtaking = Turns(Analysis.queue, [Priority.INTERACTIVE])


def analyse(first: Analysis) -> None:
    cache = ClauseCache(first.workspace_id)
    analyzer = analyzer_for(first.workspace, draft_of(first.configuration), cache)
    this_release = release_of(analyzer)
    if earlier := _earlier_report(first, this_release):
        run, reports = [first], iter([analyzer.reanalyze(earlier)])
    else:
        run, sources = _with_sources([first, *_companions(first)])
        reports = analyzer.analyze_many(sources)
    next_look = 0.0
    for analysis, report in zip(run, reports, strict=True):
        with suppress(LeaseLostError), analysis.finishing(release=this_release):
            finish(analysis, report)
        # Somebody at a page goes first. The batch's work so far stays in hand meanwhile.
        if analysis is not run[-1] and time.monotonic() > next_look:
            next_look = time.monotonic() + LOOK_SECONDS
            if urgent := _overtaking.next_job():
                running.run(urgent)
    # Whatever has no report yet goes back to the queue.
    if not release(first) and run:
        cache.save(run)


def release_of(analyzer: Analyzer) -> str:
    return f"{metadata.version('claudette-tos')} {analyzer.model_id()}"


def finish(analysis: Analysis, report: Report) -> None:
    """Callers hold the transaction that ends the analysis."""
    document = store_report(analysis, report, add_verdicts)
    adopt(document)
    for service in Service.objects.filter(versions__document=document):
        queue_refresh(service)
    for batch in Batch.objects.filter(items__analysis=analysis, finished_at=None):
        # After the commit, or two workers with the last two documents would each see the other's unfinished.
        transaction.on_commit(lambda batch=batch: close_if_finished(batch), robust=True)  # type: ignore[misc]


def download(job: Download) -> None:
    document = job.analysis.document
    data = fetch(document.url).data
    with job.finishing():
        Analysis.objects.filter(pk=job.analysis_id).update(due_at=timezone.now())
        Document.objects.filter(pk=document.pk).update(size=len(data))
        Upload.objects.create(document=document, data=data)
        wake(Analysis.queue)


def give_up_analysis(job: Analysis, code: str) -> None:
    finish(job, Report.failed(job.document.name, code or "analysis_failed", job.error))


def give_up_download(job: Download, code: str) -> None:
    """Ends an analysis that no worker will run, because there is nothing to read."""
    analysis = job.analysis
    ending = {"state": State.DONE, "finished_at": timezone.now()}
    if Analysis.objects.filter(pk=analysis.pk, state=State.QUEUED).update(**ending):
        analysis.refresh_from_db(fields=list(ending))
        finish(analysis, Report.failed(analysis.document.name, code or "fetch_failed", job.error))


def _earlier_report(analysis: Analysis, release: str) -> Report | None:
    """A file that this release has read in full would be read the same again."""
    alike = StoredReport.objects.filter(
        analysis__document=analysis.document_id, analysis__outcome="analyzed", analysis__release=release
    )
    stored = alike.order_by("pk").last()
    return stored.report() if stored else None


def _companions(first: Analysis) -> list[Analysis]:
    """More of the same batch, so that reading one overlaps with scoring another.

    A second try goes alone: if it crashes the worker again, it takes no other document with it. Nor does one
    that has to wait for a download.
    """
    if first.priority != Priority.BULK or first.attempts > 1 or download_progress():
        return []
    alike = Analysis.due().filter(
        workspace=first.workspace_id,
        priority=first.priority,
        configuration=first.configuration_id,
        attempts=0,
        document__status=Document.Status.PENDING,
    )
    sizes = dict(alike.order_by("pk").values_list("pk", "document__size")[: RUN_DOCUMENTS - 1])
    fitting = [pk for pk, total in zip(sizes, accumulate(sizes.values()), strict=True) if total <= RUN_BYTES]
    return claim(Analysis.objects.filter(pk__in=fitting, attempts=0), len(fitting), first.lease)


def _with_sources(run: list[Analysis]) -> tuple[list[Analysis], list[Source]]:
    """Leaves out any whose document has just been deleted."""
    uploads = Upload.objects.filter(document__in=[analysis.document_id for analysis in run])
    sources = {
        upload.pk: Source(upload.document.file_name, bytes(upload.data))
        for upload in uploads.select_related("document")
    }
    run = [analysis for analysis in run if analysis.document_id in sources]
    return run, [sources[analysis.document_id] for analysis in run]
