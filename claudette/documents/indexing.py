"""A document's current report as rows and counts, for lists, search and review."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

from django.utils import timezone

from claudette.analysis.passages import key_of, passages_of
from claudette.analysis.report import Clause, Finding, Report
from claudette.documents.bulk import insert_rows, update_rows
from claudette.documents.models import Document, IndexedClause, IndexedFinding, text_hash

Clauses = Mapping[int, Clause]  # by position
CLAUSE_FIELDS = (
    *("position", "start", "end", "text", "text_hash", "key", "lead_in", "items", "section", "page"),
    *("language", "heading", "level", "score", "near_miss_score", "near_miss_category"),
)


def index_report(document: Document, report: Report) -> None:
    """Takes the report as the model and the rules left it."""
    IndexedFinding.objects.filter(document=document).delete()
    IndexedClause.objects.filter(document=document).only("pk").delete()
    shared = {"workspace": document.workspace_id, "document": document.pk}
    insert_rows(IndexedClause, shared, CLAUSE_FIELDS, _clause_rows(report))
    IndexedFinding.objects.bulk_create(
        _finding_row(document, clause_id, finding, finding.level)
        for clause_id, position in document.clauses.filter(level__gt=0).values_list("pk", "position")
        for finding in report.clauses[position].findings
    )
    document.status, document.language = report.status, report.language or ""
    document.checked = report.checked
    document.word_count, document.clause_count = len(report.text.split()), len(report.clauses)
    document.save(update_fields=["current", "status", "language", "checked", "word_count", "clause_count"])


def index_standing(judged: Mapping[Document, Clauses]) -> None:
    """Takes some or all clauses of the same reports, with verdicts. The model's findings keep their rows."""
    touched = {document.pk: clauses for document, clauses in judged.items()}
    standing = {
        (document.pk, position, finding.category): (document, finding)
        for document, clauses in judged.items()
        for position, clause in clauses.items()
        for finding in clause.findings
        if finding.stands
    }
    rows, moved, outworn = IndexedFinding.objects.filter(document__in=list(judged)), defaultdict(list), []
    places = rows.values_list("pk", "level", "standing", "document", "clause__position", "category")
    for pk, by_model, was, document_id, position, category in places:
        if position not in touched[document_id]:
            continue
        if not by_model:
            outworn.append(pk)
            continue
        kept = standing.pop((document_id, position, category), None)
        if (level := kept[1].standing_level if kept else 0) != was:
            moved[level].append(pk)
    IndexedFinding.objects.filter(pk__in=outworn).delete()
    for level, ids in moved.items():
        IndexedFinding.objects.filter(pk__in=ids).update(standing=level)

    added = IndexedClause.objects.filter(
        document__in=list(judged), position__in={place[1] for place in standing}
    )
    clause_ids = {tuple(place): pk for pk, *place in added.values_list("pk", "document", "position")}
    IndexedFinding.objects.bulk_create(
        _finding_row(document, clause_ids[place[:2]], finding, 0)
        for place, (document, finding) in standing.items()
    )
    _count(list(judged))


def _count(documents: list[Document]) -> None:
    tallies: dict[UUID, dict[str, list[int]]] = defaultdict(dict)
    rows = IndexedFinding.objects.filter(document__in=documents, standing__gt=0).order_by("pk")
    for document_id, category, level in rows.values_list("document", "category", "standing"):
        tallies[document_id].setdefault(category, [0, 0])[level == 3] += 1
    for document in documents:
        document.tally, document.restated_at = tallies[document.pk], timezone.now()
        document.potentially_count = sum(potentially for potentially, _ in document.tally.values())
        document.clearly_count = sum(clearly for _, clearly in document.tally.values())
    update_rows(Document, ["tally", "restated_at", "potentially_count", "clearly_count"], documents)


def _finding_row(document: Document, clause_id: int, finding: Finding, model_level: int) -> IndexedFinding:
    return IndexedFinding(
        workspace_id=document.workspace_id,
        document=document,
        clause_id=clause_id,
        category=finding.category,
        level=model_level,
        standing=finding.standing_level,
        score=finding.score,
        rationale_id=finding.rationales[0].id,
        rationale_ids=[match.id for match in finding.rationales],
    )


def _clause_rows(report: Report) -> Iterator[tuple[Any, ...]]:
    passages = passages_of(report, report.clauses)
    for position, (clause, passage) in enumerate(zip(report.clauses, passages, strict=True)):
        yield (
            *(position, clause.start, clause.end, clause.text, text_hash(clause.text), key_of(passage)),
            *(passage.lead_in, passage.items, clause.section or "", clause.page),
            *(clause.language, clause.heading),
            max((finding.level for finding in clause.findings), default=0),
            max((finding.score for finding in clause.findings), default=0.0),
            *max(((miss.score, miss.category) for miss in clause.unflagged_near_misses), default=(0.0, "")),
        )
