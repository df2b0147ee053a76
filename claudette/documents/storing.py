"""Turns a report into rows. Callers hold the transaction that ends the analysis."""

from collections import defaultdict
from typing import Any

from django.db import transaction
from django.utils import timezone

from claudette.analysis import report as reports
from claudette.analysis.report import Report
from claudette.documents.bulk import insert_rows
from claudette.documents.models import Analysis, Clause, Document, Finding, StoredReport, text_hash
from claudette.documents.signals import document_finished
from claudette.leases.models import State

CLAUSE_FIELDS = (
    *("position", "start", "end", "text", "text_hash", "lead_in", "section", "page", "language", "heading"),
    *("level", "score", "near_miss_score", "near_miss_category"),
)


def store_report(analysis: Analysis, report: Report) -> None:
    document = Document.objects.select_for_update(no_key=True).get(pk=analysis.document_id)
    analysis.outcome, analysis.model, analysis.memory = report.status, report.model or "", report.memory or ""
    analysis.save(update_fields=["outcome", "model", "memory"])
    StoredReport.objects.create(analysis=analysis, packed=StoredReport.pack(report))
    if _supersedes(analysis, document):
        if document.current_id:
            Finding.objects.filter(document=document).delete()
            Clause.objects.filter(document=document).only("pk").delete()
        _index(document, report)
        _sum_up(document, analysis, report)
    document_finished.send(Analysis, analysis=analysis, document=document, report=report)


@transaction.atomic
def fail_unread(analysis: Analysis, code: str, message: str) -> None:
    """Ends an analysis that no worker will run, because there is nothing to read."""
    ending = {"state": State.DONE, "finished_at": timezone.now()}
    if Analysis.objects.filter(pk=analysis.pk, state=State.QUEUED).update(**ending):
        analysis.refresh_from_db(fields=list(ending))
        store_report(analysis, Report.failed(analysis.document.name, code, message))


def near_misses(clause: reports.Clause) -> list[reports.Finding]:
    """Without those that a rule or a person has since made findings."""
    flagged = {finding.category for finding in clause.findings}
    return [finding for finding in clause.near_misses if finding.category not in flagged]


def _supersedes(analysis: Analysis, document: Document) -> bool:
    """A late or failed second run must not take a good report's place."""
    if document.current_id is None:
        return True
    return analysis.pk > document.current_id and (analysis.outcome != "failed" or document.status == "failed")


def _index(document: Document, report: Report) -> None:
    rows = [_clause_row(position, clause, report.text) for position, clause in enumerate(report.clauses)]
    insert_rows(Clause, {"workspace": document.workspace_id, "document": document.pk}, CLAUSE_FIELDS, rows)
    flagged = Clause.objects.filter(document=document, level__gt=0).values_list("pk", "position")
    Finding.objects.bulk_create(
        Finding(
            workspace_id=document.workspace_id,
            document=document,
            clause_id=clause_id,
            category=finding.category,
            level=finding.level,
            score=finding.score,
            rationale_id=finding.rationales[0].id,
            rationale_ids=[match.id for match in finding.rationales],
        )
        for clause_id, position in flagged
        for finding in report.clauses[position].findings
    )


def _clause_row(position: int, clause: reports.Clause, text: str) -> tuple[Any, ...]:
    near_miss = max(near_misses(clause), key=lambda finding: finding.score, default=None)
    return (
        *(position, clause.start, clause.end, clause.text, text_hash(clause.text)),
        text[slice(*clause.lead_in)] if clause.lead_in else "",
        *(clause.section or "", clause.page, clause.language, clause.heading),
        max((finding.level for finding in clause.findings), default=0),
        max((finding.score for finding in clause.findings), default=0.0),
        *((near_miss.score, near_miss.category) if near_miss else (0.0, "")),
    )


def _sum_up(document: Document, analysis: Analysis, report: Report) -> None:
    tally: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for clause in report.flagged:
        for finding in clause.findings:
            tally[finding.category][finding.level == 3] += 1
    summary = {
        "current": analysis,
        "status": report.status,
        "language": report.language or "",
        "word_count": len(report.text.split()),
        "clause_count": len(report.clauses),
        "potentially_count": sum(counts[0] for counts in tally.values()),
        "clearly_count": sum(counts[1] for counts in tally.values()),
        "tally": dict(tally),
    }
    for name, value in summary.items():
        setattr(document, name, value)
    document.save(update_fields=list(summary))
