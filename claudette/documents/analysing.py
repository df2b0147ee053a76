"""What the analysis worker does with a claimed row."""

import time
from contextlib import suppress
from itertools import accumulate

from claudette.analysis.report import Report
from claudette.documents.analyzers import analyzer_for
from claudette.documents.cache import ClauseCache
from claudette.documents.configuration import draft_of
from claudette.documents.models import Analysis, Document, StoredReport, Upload
from claudette.documents.storing import store_report
from claudette.leases import running
from claudette.leases.claims import Turns, claim, release
from claudette.leases.models import LeaseLostError, Priority
from claudette.reading.document import Source

RUN_DOCUMENTS = 16
RUN_BYTES = 8_000_000
LOOK_SECONDS = 0.1
_overtaking = Turns(Analysis.queue, [Priority.INTERACTIVE])


def analyse(first: Analysis) -> None:
    cache = ClauseCache(first.workspace_id)
    analyzer = analyzer_for(first.workspace, draft_of(first.configuration), cache)
    if earlier := _earlier_report(first):
        run, reports = [first], iter([analyzer.reanalyze(earlier)])
    else:
        run, sources = _with_sources([first, *_companions(first)])
        reports = analyzer.analyze_many(sources)
    next_look = 0.0
    for analysis, report in zip(run, reports, strict=True):
        with suppress(LeaseLostError), analysis.finishing():
            store_report(analysis, report)
        # Somebody at a page goes first. The batch's work so far stays in hand meanwhile.
        if analysis is not run[-1] and time.monotonic() > next_look:
            next_look = time.monotonic() + LOOK_SECONDS
            if urgent := _overtaking.next_job():
                running.run(urgent)
    # Whatever has no report yet goes back to the queue.
    if not release(first) and run:
        cache.save(run)


def _earlier_report(analysis: Analysis) -> Report | None:
    """Judging its clauses again, and not reading anew, keeps links and verdicts in place."""
    read = Document.objects.filter(pk=analysis.document_id, status__in=["analyzed", "partial"])
    stored = StoredReport.objects.filter(pk__in=read.values("current")).first()
    return stored.report() if stored else None


def _companions(first: Analysis) -> list[Analysis]:
    """More of the same batch, so that reading one overlaps with scoring another.

    A second try goes alone: if it crashes the worker again, it takes no other document with it.
    """
    if first.priority != Priority.BULK or first.attempts > 1:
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
        pk: Source(name, bytes(data))
        for pk, name, data in uploads.values_list("pk", "document__name", "data")
    }
    run = [analysis for analysis in run if analysis.document_id in sources]
    return run, [sources[analysis.document_id] for analysis in run]
