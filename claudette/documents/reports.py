"""What stands in a document after rules and verdicts. Pages, downloads and the index all get it here."""

from collections.abc import Callable, Collection, Mapping
from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.analysis.report import Finding, Report
from claudette.documents.indexing import index_report, index_standing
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
    return _with(stored.report(), _recorded(stored))


def report_or_reason(document: Document) -> Report:
    """Its report; for a document that has none yet, a failed one that says so."""
    if document.status == Document.Status.CANCELLED:
        message = gettext_noop("The analysis was cancelled.")
    else:
        message = gettext_noop("The analysis has not finished.")
    return load_report(document) or Report.failed(document.name, "not_analysed", message)


def lock_verdicts(workspace_id: int) -> None:
    """Call it before locking a document or an item, in a transaction that changes verdicts or reports.

    Otherwise a report and a verdict that are stored at the same moment would each miss the other.
    """
    Workspace.objects.select_for_update(no_key=True).values("pk").get(pk=workspace_id)


@transaction.atomic
def restate(changed: Mapping[UUID, Collection[int] | None], judge: Judge) -> None:
    """Brings reports, index and counts into line with the verdicts, in the transaction that changes them.

    `changed` has the positions of each document's clauses that `judge` speaks for, or None for all of them.
    """
    ids = sorted(changed)
    for first in range(0, len(ids), AT_ONCE):
        documents = Document.objects.filter(pk__in=ids[first : first + AT_ONCE], status__in=READ)
        locked = documents.select_for_update(no_key=True, of=["self"]).select_related("current__stored")
        restated = ((each, _record_verdicts(each, judge, changed[each.pk])) for each in locked.order_by("pk"))
        index_standing({document: report for document, report in restated if report})


@transaction.atomic
def store_report(analysis: Analysis, report: Report, judge: Judge) -> Document:
    """Callers hold the transaction that ends the analysis."""
    lock_verdicts(analysis.workspace_id)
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
    return _with(report, _judged(document, report, judge))


def _supersedes(analysis: Analysis, document: Document) -> bool:
    """A late or failed second run must not take a good report's place."""
    if document.current_id is None:
        return True
    no_worse = analysis.outcome != "failed" or document.status == "failed"
    return analysis.pk > document.current_id and no_worse and not analysis.for_comparison


def _reindex(document: Document, judge: Judge) -> None:
    report = _stored(document).report()
    index_report(document, report)
    _stored(document).verdicts = ""  # so that they count as changed
    index_standing({document: _record_verdicts(document, judge, None) or report})


def _record_verdicts(document: Document, judge: Judge, positions: Collection[int] | None) -> Report | None:
    """Gives the report with its verdicts, if they have changed."""
    stored = _stored(document)
    report = stored.report()
    kept = [] if positions is None else [each for each in _recorded(stored) if each[0] not in positions]
    fresh = [each for each in _judged(document, report, judge) if positions is None or each[0] in positions]
    judged = sorted(kept + fresh, key=lambda each: each[0])
    verdicts = msgspec.json.encode(judged).decode()
    if verdicts == stored.verdicts:
        return None
    StoredReport.objects.filter(pk=stored.pk).update(verdicts=verdicts)
    return _with(report, judged)


def _stored(document: Document) -> StoredReport:
    assert document.current
    return document.current.stored


def _recorded(stored: StoredReport) -> Judged:
    return msgspec.json.decode(stored.verdicts or "[]", type=Judged)


def _judged(document: Document, report: Report, judge: Judge) -> Judged:
    judge(document, report)
    return [
        (position, finding)
        for position, clause in enumerate(report.clauses)
        for finding in (*clause.findings, *clause.set_aside)
        if finding.verdict or finding.disputed
    ]


def _with(report: Report, judged: Judged) -> Report:
    for position, finding in judged:
        report.clauses[position].take(finding)
    return report
