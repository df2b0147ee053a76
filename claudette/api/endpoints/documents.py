import re
from typing import Annotated, Literal, TypeAlias
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import FilterLookup, FilterSchema, Query, Router
from pydantic import Field

from claudette.accounts.access import scoped
from claudette.analysis.exports import FORMATS
from claudette.analysis.report import Report
from claudette.api.intake import JSON
from claudette.api.keys import DELETE, KeyRequest
from claudette.api.models import BatchItem
from claudette.api.openapi import gives
from claudette.api.paging import DatedPaging, Listing
from claudette.api.problems import ProblemError
from claudette.api.schemas import Day, DocumentStatus, Level, Name, StoredDocument
from claudette.documents.models import Document, IndexedFinding
from claudette.documents.reports import report_or_reason
from claudette.portfolio.deleting import delete_documents
from claudette.portfolio.downloads import download
from rationales import LANGUAGES

ReportFormat = Literal[("json", *FORMATS)]  # type: ignore[valid-type]
Language: TypeAlias = Literal[tuple(LANGUAGES)]  # type: ignore[valid-type]
router = Router(tags=["Documents"])


class DocumentFilter(FilterSchema):
    status: DocumentStatus | None = None
    language: Name | None = None
    name: Name | None = Field(None, description="A part of it.")
    batch: Annotated[UUID | None, FilterLookup("analyses__item__batch")] = None
    custom_id: Name | None = None
    service: Annotated[int | None, FilterLookup("version__service__id")] = None
    since: Annotated[Day | None, FilterLookup("created_at__date__gte")] = None
    until: Annotated[Day | None, FilterLookup("created_at__date__lte")] = None
    category: Name | None = Field(None, description="Has a finding in this category.")
    level: Level | None = Field(None, description="Has a finding of at least this level.")

    def filter_name(self, name: str | None) -> Q:
        return Q(name__iregex=re.escape(name)) if name else Q()  # SQLite's LIKE folds only ASCII

    def filter_custom_id(self, custom_id: str | None) -> Q:
        given = Q(analyses__item__custom_id=custom_id) | Q(analyses__item__custom_id="", name=custom_id)
        return given if custom_id else Q()

    def filter_category(self, _: object) -> Q:
        """One finding that stands must have both the category and the level."""
        findings = IndexedFinding.objects.filter(document=OuterRef("pk"), standing__gte=self.level or 2)
        return Q(Exists(findings.filter(category=self.category) if self.category else findings))

    filter_level = filter_category


@router.get("/documents", response=Listing[StoredDocument])
def list_documents(request: KeyRequest, filters: Query[DocumentFilter], paging: Query[DatedPaging]) -> object:
    return paging.page(filters.filter(_documents(request)), described)


@router.get("/documents/{id}", response=StoredDocument)
def get_document(request: KeyRequest, id: UUID) -> StoredDocument:
    return described(find_document(request, id))


@router.get(
    "/documents/{id}/report",
    response=Report,
    openapi_extra=gives(each.media_type for each in FORMATS.values()),
)
def get_report(
    request: KeyRequest,
    id: UUID,
    format: ReportFormat = "json",
    language: Language = "en",
    near_misses: bool = False,
) -> HttpResponse:
    """The current report with people's verdicts, as JSON or as a file to hand over.

    `language` is that of a file's own wording, and `near_misses` adds those to it.
    """
    document = analysed_document(request, id)
    if format == "json":
        return HttpResponse(report_or_reason(document).to_json(), JSON)
    return download(document, format, language, near_misses)


@router.delete("/documents/{id}", auth=DELETE, response={204: None})
def delete_document(request: KeyRequest, id: UUID) -> None:
    """Removes its file and its text everywhere, and all judgements of it."""
    document = find_document(request, id)
    delete_documents(request.workspace, Document.objects.filter(pk=document.pk), str(request.auth))


def find_document(request: KeyRequest, id: UUID | str) -> Document:
    return get_object_or_404(_documents(request), pk=id)


def analysed_document(request: KeyRequest, id: UUID) -> Document:
    document = find_document(request, id)
    if document.status == Document.Status.PENDING:
        raise ProblemError(409, "pending", "The document has not been analysed yet.", {"Retry-After": 1})
    return document


def described(document: Document) -> StoredDocument:
    """Takes a row of `_documents`."""
    fields = vars(document) | {"model": (document.current and document.current.model) or None}
    if fields["batch"] and not fields["custom_id"]:
        fields["custom_id"] = document.name
    return StoredDocument.model_validate(fields)


def _documents(request: KeyRequest) -> QuerySet[Document]:
    item = BatchItem.objects.filter(analysis__document=OuterRef("pk"))
    return (
        scoped(request.workspace, Document)
        .select_related("current")
        .annotate(batch=Subquery(item.values("batch")), custom_id=Subquery(item.values("custom_id")))
    )
