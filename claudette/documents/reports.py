"""What stands in a document after rules and verdicts. Pages, downloads and the index all get it here."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.analysis.report import Clause, Finding, Report
from claudette.documents.bulk import batched
from claudette.documents.indexing import Clauses, index_report, index_standing
from claudette.documents.models import READ, Analysis, Document, StoredReport
from claudette.translation import gettext_noop

# Gives verdicts to the findings of a report that has none, and appends the findings that people added.
Judge = Callable[[Document, Report], None]
Judged = list[tuple[int, Finding]]  # each with its clause's position
AT_ONCE = 50  # documents


def readable(workspace: Workspace) -> QuerySet[Document]:
    """The documents that have clauses."""
    return scoped(workspace, Document).filter(status__in=READ)


def load_report(document: Document, analysis: Analysis | None = None) -> Report | None:
    """The current report, or an earlier one, with people's verdicts."""
    stored = StoredReport.objects.filter(pk=analysis.pk if analysis else document.current_id).first()
    if stored is None:
        return None
    report = stored.report()
    _place(report.clauses, _recorded(stored))
    return report


def report_or_reason(document: Document) -> Report:
    """Its report; for a document that has none yet, a failed one that says so."""
    if document.status == Document.Status.CANCELLED:
        message = gettext_noop("The analysis was cancelled.")
    else:
        message = gettext_noop("The analysis has not finished.")
    return load_report(document) or Report.failed(document.name, "not_analysed", message)


def lock_workspace(workspace_id: int) -> None:
    """Until the transaction ends, nobody else changes verdicts, reports, rationales, rules or models.

    Otherwise two changes that are stored at the same moment would each miss the other. Call it before
    locking a document or an item.
    """
    Workspace.objects.select_for_update(no_key=True).values("pk").get(pk=workspace_id)


@contextmanager
def locked(workspace: Workspace) -> Iterator[None]:
    """A transaction that begins with `lock_workspace`."""
    with transaction.atomic():
        lock_workspace(workspace.pk)
        yield


@transaction.atomic
def restate(ids: Collection[UUID], judged: Callable[[Document], Clauses]) -> None:
    """Brings reports, index and counts into line with the verdicts, in the transaction that changes them.

    `judged` gives those of a document's clauses whose verdicts may have changed, with today's.
    """
    for some in batched(sorted(ids), AT_ONCE):
        documents = Document.objects.filter(pk__in=some, status__in=READ)
        held = documents.select_for_update(no_key=True, of=["self"]).select_related("current__stored")
        restated = {each: judged(each) for each in held.order_by("pk")}
        index_standing({each: clauses for each, clauses in restated.items() if _record(each, clauses)})


def judge_whole(judge: Judge, document: Document) -> Clauses:
    report = current_stored(document).report()
    judge(document, report)
    return dict(enumerate(report.clauses))


def current_stored(document: Document) -> StoredReport:
    assert document.current
    return document.current.stored


@transaction.atomic
def store_report(analysis: Analysis, report: Report, judge: Judge) -> Document:
    """Callers hold the transaction that ends the analysis."""
    lock_workspace(analysis.workspace_id)
    document = Document.objects.select_for_update(no_key=True).get(pk=analysis.document_id)
    analysis.outcome, analysis.model, analysis.memory = report.status, report.model or "", report.memory or ""
    analysis.save(update_fields=["outcome", "model", "memory"])
    analysis.stored = StoredReport.objects.create(analysis=analysis, packed=StoredReport.pack(report))
    if _supersedes(analysis, document):
        document.current = analysis
        _reindex(document, judge)
    elif analysis.for_comparison:
        Document.objects.filter(pk=document.pk).update(restated_at=timezone.now())
    return document


def index_earlier_releases(judge: Judge) -> None:
    """Indexes again, with their verdicts, the reports that were stored before the index held verdicts."""
    waiting = Document.objects.filter(status__in=READ, restated_at=None).order_by("created_at")
    for pk in waiting.values_list("pk", flat=True):
        with transaction.atomic():
            document = Document.objects.select_for_update(no_key=True).get(pk=pk)
            _reindex(document, judge)


def judged_report(document: Document, analysis: Analysis, judge: Judge) -> Report:
    """A report that is not the current one, with today's verdicts."""
    report = analysis.stored.report()
    judge(document, report)
    _place(report.clauses, _judged(dict(enumerate(report.clauses))))
    return report


def _supersedes(analysis: Analysis, document: Document) -> bool:
    """A late or failed second run must not take a good report's place."""
    if document.current_id is None:
        return True
    no_worse = analysis.outcome != "failed" or document.status == "failed"
    return analysis.pk > document.current_id and no_worse and not analysis.for_comparison


def _reindex(document: Document, judge: Judge) -> None:
    report = current_stored(document).report()
    index_report(document, report)
    judge(document, report)
    clauses = dict(enumerate(report.clauses))
    _record(document, clauses)
    index_standing({document: clauses})


def _record(document: Document, clauses: Clauses) -> bool:
    """Stores these clauses' verdicts in place of their earlier ones. False if they are the same."""
    stored, fresh = current_stored(document), _judged(clauses)
    _place(clauses, fresh)
    kept = [each for each in _recorded(stored) if each[0] not in clauses]
    verdicts = msgspec.json.encode(sorted(kept + fresh, key=lambda each: each[0])).decode()
    if is_new := verdicts != stored.verdicts:
        StoredReport.objects.filter(pk=stored.pk).update(verdicts=verdicts)
    return is_new


def _recorded(stored: StoredReport) -> Judged:
    return msgspec.json.decode(stored.verdicts or "[]", type=Judged)


def _judged(clauses: Clauses) -> Judged:
    return [
        (position, finding)
        for position, clause in clauses.items()
        for finding in clause.weighed
        if finding.verdict or finding.disputed
    ]


def _place(clauses: Clauses | list[Clause], judged: Judged) -> None:
    for position, finding in judged:
        clauses[position].take(finding)
