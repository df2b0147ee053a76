"""A batch from start to end. The API and the site's pages both come through here."""

import time
from collections.abc import Callable, Iterator
from typing import Literal

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Min, Q, QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone

from claudette.accounts import audit
from claudette.accounts.models import Workspace
from claudette.analysis.exports import export_batch
from claudette.analysis.report import Report
from claudette.api.entries import Incoming
from claudette.api.models import Batch, BatchItem, Event
from claudette.api.schemas import BatchState, BatchStatus, Counts
from claudette.api.webhooks import announce
from claudette.documents.models import Analysis, Document, StoredReport
from claudette.documents.submitting import cancel, submit
from claudette.leases.models import UNDER_WAY, Priority, State
from claudette.portfolio.deleting import delete_documents
from claudette.portfolio.downloads import attachment
from claudette.translation import gettext_noop

ResultFormat = Literal["jsonl", "csv"]
REPORTS_AT_ONCE = 16
UNFINISHED = Q(analysis__state__in=UNDER_WAY)
# Each item meets exactly one of these.
STAGES = {
    **{state: Q(analysis__state=state) for state in ("queued", "running", "cancelled")},
    **{outcome: Q(analysis__outcome=outcome) for outcome in ("analyzed", "partial", "failed")},
    "deleted": Q(analysis=None),
}


@transaction.atomic
def create_batch(workspace: Workspace, entries: list[Incoming], by: User | str) -> Batch:
    batch = Batch.objects.create(workspace=workspace, created_by=str(by)[:200])
    submissions = (entry.submission() for entry in entries)
    analyses = submit(
        workspace, submissions, priority=Priority.BULK, user=by if isinstance(by, User) else None
    )
    BatchItem.objects.bulk_create(
        BatchItem(batch=batch, position=position, custom_id=entry.custom_id, analysis=analysis)
        for position, (entry, analysis) in enumerate(zip(entries, analyses, strict=True))
    )
    audit.record(workspace, by, "batch.created", batch.pk, count=len(entries))
    close_if_finished(batch)
    return batch


def state_of(batch: Batch) -> BatchState:
    """Counted in one query, so that the counts are of one moment."""
    tally = batch.items.aggregate(
        total=Count("pk"),
        started=Count("analysis__started_at"),
        **{stage: Count("pk", filter=condition) for stage, condition in STAGES.items()},
    )
    status: BatchStatus
    if tally["queued"] or tally["running"]:
        status = "running" if tally["started"] else "queued"
    else:
        # Asked after counting, in case it was cancelled meanwhile.
        status = "cancelled" if Batch.objects.filter(pk=batch.pk, cancelled=True).exists() else "completed"
    return BatchState(
        id=batch.pk,
        status=status,
        total=tally["total"],
        counts=Counts(**tally),
        created_at=batch.created_at,
        finished_at=batch.finished_at,
    )


def is_finished(batch: Batch) -> bool:
    # From the end, where the unfinished ones are.
    return not batch.items.filter(UNFINISHED).order_by("-position").values("pk")[:1]


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    """Asks often at first, since most documents take under a second."""
    started = time.monotonic()
    while not condition():
        waited = time.monotonic() - started
        if waited >= seconds:
            return False
        time.sleep(min(0.02 + waited / 20, 0.5))
    return True


def close_if_finished(batch: Batch) -> None:
    """Notes the end and tells the webhooks: once, however many workers get here."""
    if not is_finished(batch):
        return
    with transaction.atomic():
        if Batch.objects.filter(pk=batch.pk, finished_at=None).update(finished_at=timezone.now()):
            batch.refresh_from_db()
            event = Event.BATCH_CANCELLED if batch.cancelled else Event.BATCH_COMPLETED
            announce(batch.workspace_id, event, state_of(batch).model_dump(mode="json"))


def cancel_batch(batch: Batch, by: User | str) -> None:
    """Stops what has not started. A batch with nothing left to stop completes as usual."""
    analyses = Analysis.objects.filter(pk__in=batch.items.values("analysis"))
    with transaction.atomic():
        # A worker claims several documents under one lease, but is busy only with the first.
        claimed = analyses.filter(state=State.RUNNING)
        busy = claimed.values("lease").annotate(first=Min("pk")).values("first")
        claimed.exclude(pk__in=busy).update(state=State.QUEUED)
        if count := cancel(analyses):
            Batch.objects.filter(pk=batch.pk).update(cancelled=True)
            audit.record(batch.workspace, by, "batch.cancelled", batch.pk, count=count)
    close_if_finished(batch)


def documents_in(batch: Batch) -> QuerySet[Document]:
    return Document.objects.filter(pk__in=batch.items.values("analysis__document"))


def delete_batch(batch: Batch, by: User | str, spare_reviewed: bool = False) -> None:
    """With its documents."""
    cancel_batch(batch, by)
    documents = documents_in(batch).filter(reviewed=False) if spare_reviewed else documents_in(batch)
    count = delete_documents(batch.workspace, documents, by)
    audit.record(batch.workspace, by, "batch.deleted", batch.pk, count=count)
    batch.delete()


def download_results(batch: Batch, format: ResultFormat) -> StreamingHttpResponse:
    headers = attachment(str(batch), format) | {"Batch-Status": state_of(batch).status}
    return StreamingHttpResponse(export_batch(format, _results(batch)), headers=headers)


def _results(batch: Batch) -> Iterator[tuple[str | None, Report]]:
    """Of the documents that have ended, in the order sent. No transaction waits for a slow client."""
    fields = ("position", "custom_id", "analysis__document__name", "analysis__stored__packed")
    ended = batch.items.filter(~UNFINISHED).order_by("position").values_list(*fields)
    position = -1
    while rows := list(ended.filter(position__gt=position)[:REPORTS_AT_ONCE]):
        for position, custom_id, name, packed in rows:  # noqa: B007 (the next query starts after it)
            yield custom_id or name, _report(name, packed)


def _report(name: str | None, packed: bytes | None) -> Report:
    """What an ended analysis has to show."""
    if packed:
        return StoredReport(packed=packed).report()
    if name:
        cancelled = gettext_noop("The batch was cancelled before this document's turn.")
        return Report.failed(name, "cancelled", cancelled)
    deleted = gettext_noop("The document has been deleted, and its report with it.")
    return Report.failed("", "deleted", deleted)
