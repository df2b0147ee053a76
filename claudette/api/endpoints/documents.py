from typing import Annotated, Literal, TypeAlias
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import FilterLookup, FilterSchema, Query, Router, Schema
from pydantic import Field

from claudette.accounts import audit
from claudette.accounts.access import scoped
from claudette.analysis.exports import FORMATS
from claudette.analysis.report import Report
from claudette.api.batches import wait_until
from claudette.api.intake import JSON, MULTIPART, Intake
from claudette.api.keys import DELETE, WRITE, KeyRequest
from claudette.api.models import BatchItem
from claudette.api.openapi import FILE, IDEMPOTENCY_KEY, form, gives, ref, takes
from claudette.api.paging import DatedPaging, Listing
from claudette.api.problems import ProblemError
from claudette.api.schemas import Day, DocumentStatus, Level, Name, StoredDocument
from claudette.documents.models import Document, IndexedFinding, StoredReport, named
from claudette.documents.reports import report_or_reason
from claudette.documents.submitting import submit
from claudette.portfolio.deleting import delete_documents
from claudette.portfolio.downloads import download
from rationales import LANGUAGES

ReportFormat = Literal[("json", *FORMATS)]  # type: ignore[valid-type]
Language: TypeAlias = Literal[tuple(LANGUAGES)]  # type: ignore[valid-type]
BODIES = {JSON: ref("NewDocument"), MULTIPART: form("file", FILE), "application/octet-stream": FILE}
router = Router(tags=["Documents"])


class AnalyzeOptions(Schema):
    wait: int = Field(30, ge=0, le=120, description="Seconds to wait for the report.")
    filename: Name = Field("document", description="For a file that is sent as the whole body.")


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
        return named([name], "name") if name else Q()

    def filter_custom_id(self, custom_id: str | None) -> Q:
        given = Q(analyses__item__custom_id=custom_id) | Q(analyses__item__custom_id="", name=custom_id)
        return given if custom_id else Q()

    def filter_category(self, _: object) -> Q:
        """One finding that stands must have both the category and the level."""
        findings = IndexedFinding.objects.filter(document=OuterRef("pk"), standing__gte=self.level or 2)
        return Q(Exists(findings.filter(category=self.category) if self.category else findings))

    filter_level = filter_category


@router.post("/analyze", auth=WRITE, response={200: Report, 202: StoredDocument}, openapi_extra=takes(BODIES))
def analyze(
    request: KeyRequest,
    options: Query[AnalyzeOptions],
    idempotency_key: str = IDEMPOTENCY_KEY,
) -> HttpResponse:
    """Analyses one document ahead of any batch, and keeps it in the workspace.

    Answers 200 with the report, or 202 with the document if the wait runs out. Either way `Location` is the
    report's address and `Document-Id` the document's id.
    """
    with Intake(request) as intake:
        entry = intake.document(options.filename)

        @transaction.atomic
        def store() -> str:
            (analysis,) = submit(request.workspace, [entry.submission()])
            audit.record(
                request.workspace, str(request.auth), "document.added", analysis.document_id, count=1
            )
            return str(analysis.document_id)

        id, headers = intake.once(idempotency_key, store)
    headers |= {"Location": reverse("v1:get_report", args=[id]), "Document-Id": id}
    pending = Document.objects.filter(pk=id, status=Document.Status.PENDING)
    wait_until(lambda: not pending.exists(), options.wait)
    if first := StoredReport.objects.filter(analysis__document=UUID(id)).order_by("pk").first():
        return HttpResponse(first.json(), JSON, headers=headers)
    return HttpResponse(described(find_document(request, id)).model_dump_json(), JSON, 202, headers=headers)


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
