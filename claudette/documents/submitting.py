"""The one way in for documents, from the site, the API and watched pages."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from claudette.accounts.models import Workspace
from claudette.analysis.report import Failure, Report
from claudette.documents.bulk import batched, update_rows
from claudette.documents.configuration import current_configuration
from claudette.documents.models import Analysis, Configuration, Document, Download, StoredReport, Upload
from claudette.leases import claims
from claudette.leases.models import UNDER_WAY, Priority, State
from claudette.leases.waking import wake

CHUNK_DOCUMENTS = 200
CHUNK_BYTES = 4_000_000
NAME_LENGTH = 255


@dataclass(frozen=True, slots=True)
class Submission:
    """A file's bytes, or an address to fetch them from, or the reason why there are none."""

    name: str
    data: bytes | None = None
    url: str = ""
    failure: Failure | None = None


@transaction.atomic
def submit(
    workspace: Workspace,
    submissions: Iterable[Submission],
    *,
    priority: Priority = Priority.INTERACTIVE,
    user: User | None = None,
) -> list[Analysis]:
    """Stores all or none, pinned to one configuration, and returns their analyses in order."""
    configuration = current_configuration(workspace)
    analyses = []
    for chunk in _chunks(submissions):
        analyses += _store(chunk, configuration, priority, user)
    wake(Analysis.queue)
    return analyses


@transaction.atomic
def reanalyse(
    workspace: Workspace,
    documents: QuerySet[Document],
    priority: Priority = Priority.BULK,
    *,
    for_comparison: bool = False,
) -> int:
    """Queues documents for the workspace's present model, rationales and rules. Returns how many."""
    configuration = current_configuration(workspace)
    alike = {"configuration": configuration, "for_comparison": for_comparison}
    waiting = Analysis.objects.filter(**alike, state__in=UNDER_WAY).values("document")
    wanted = documents.filter(workspace=workspace, upload__isnull=False).exclude(pk__in=waiting)
    wanted.filter(status=Document.Status.CANCELLED).update(status=Document.Status.PENDING)
    analyses = Analysis.objects.bulk_create(
        Analysis(workspace=workspace, document_id=pk, priority=priority, **alike)
        for pk in wanted.values_list("pk", flat=True)
    )
    wake(Analysis.queue)
    return len(analyses)


@transaction.atomic
def cancel(analyses: QuerySet[Analysis]) -> int:
    """Stops those that have not started. Returns how many."""
    waiting = Analysis.objects.filter(pk__in=analyses.values("pk"), state=State.QUEUED).select_for_update()
    ids = list(waiting.order_by("pk").values_list("pk", "document"))
    for some in batched(ids):
        analysis_ids, document_ids = zip(*some, strict=True)
        claims.cancel(Download.objects.filter(analysis__in=analysis_ids))
        claims.cancel(Analysis.objects.filter(pk__in=analysis_ids))
        unread = Document.objects.filter(pk__in=document_ids, status=Document.Status.PENDING)
        unread.update(status=Document.Status.CANCELLED)
    return len(ids)


def _chunks(submissions: Iterable[Submission]) -> Iterator[list[Submission]]:
    chunk: list[Submission] = []
    size = 0
    for submission in submissions:
        chunk.append(submission)
        size += len(submission.data or b"")
        if len(chunk) == CHUNK_DOCUMENTS or size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    yield chunk


def _store(
    chunk: list[Submission], configuration: Configuration, priority: Priority, user: User | None
) -> list[Analysis]:
    """A few queries for them all, also where a batch is nothing but mistakes."""
    workspace, now = configuration.workspace, timezone.now()
    analyses, uploads, downloads, refusals = [], [], [], []
    for item in chunk:
        name, size = tidy_name(item.name), len(item.data or b"")
        document = Document(workspace=workspace, name=name, url=item.url, size=size, created_by=user)
        analysis = Analysis(workspace=workspace, document=document, configuration=configuration)
        analysis.priority, analysis.due_at = priority, None if item.data is None else now
        analyses.append(analysis)
        if item.data is not None:
            uploads.append(Upload(document=document, data=item.data))
        if item.failure:
            document.status = analysis.outcome = Document.Status.FAILED
            analysis.state, analysis.finished_at = State.DONE, now
            packed = StoredReport.pack(Report(name, "failed", item.failure))
            refusals.append(StoredReport(analysis=analysis, packed=packed))
        elif item.data is None:
            downloads.append(Download(workspace=workspace, analysis=analysis, priority=priority))
    Document.objects.bulk_create(each.document for each in analyses)
    Analysis.objects.bulk_create(analyses)
    Upload.objects.bulk_create(uploads)
    if Download.objects.bulk_create(downloads):
        wake(Download.queue)
    for refusal in StoredReport.objects.bulk_create(refusals):
        refusal.analysis.document.current = refusal.analysis
    update_rows(Document, ["current"], [refusal.analysis.document for refusal in refusals])
    return analyses


def tidy_name(name: str) -> str:
    """Drops what a database or a header cannot hold, and keeps a long path's file name and ending."""
    name = "".join(char for char in name if unicodedata.category(char) not in ("Cc", "Cs")).strip()
    if len(name) > NAME_LENGTH:
        tail = min(max(len(name.rpartition("/")[2]) + 1, 20), NAME_LENGTH - 60) if "/" in name else 20
        name = f"{name[: NAME_LENGTH - tail - 1]}…{name[-tail:]}"
    return name or "Untitled"
