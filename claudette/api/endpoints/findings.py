from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.db.models import Q
from ninja import FilterLookup, FilterSchema, Query, Router
from pydantic import Field

from claudette.accounts.access import scoped
from claudette.api.endpoints.documents import analysed_document, find_document
from claudette.api.keys import WRITE, KeyRequest
from claudette.api.paging import Listing, Paging
from claudette.api.schemas import Input, Level, Name, Output
from claudette.documents.models import Feedback, IndexedFinding, named
from claudette.review import feedback

router = Router(tags=["Findings"])


class FlaggedClause(Output):
    position: int = Field(description="Its index in the report's `clauses`.")
    start: int
    end: int
    text: str
    section: str
    page: int | None
    language: str


class StoredFinding(Output):
    document: UUID = Field(validation_alias="document_id")
    category: str
    level: int
    score: float
    rationales: list[str] = Field(validation_alias="rationale_ids", description="Ids, best first.")
    clause: FlaggedClause


class FindingFilter(FilterSchema):
    document: UUID | None = None
    batch: Annotated[UUID | None, FilterLookup("document__analyses__item__batch")] = None
    category: Name | None = None
    level: Annotated[Level | None, FilterLookup("level__gte")] = Field(None, description="At least this.")
    rationale: Annotated[Name | None, FilterLookup("rationale_id")] = Field(None, description="Its best one.")
    min_score: Annotated[float | None, FilterLookup("score__gte")] = Field(None, ge=0, le=1)
    text: Name | None = Field(None, description="A part of the clause.")

    def filter_text(self, text: str | None) -> Q:
        return named([text], "clause__text") if text else Q()


class NewFeedback(Input):
    position: int = Field(ge=0, description="The clause's index in the report's `clauses`.")
    kind: Feedback.Kind = Field(strict=False)
    category: Name
    rationale: Name | None = Field(None, description="The id of a better one. `other_rationale` needs it.")


class StoredFeedback(Output):
    id: int
    position: int
    kind: str
    category: str
    rationale: str = Field(validation_alias="rationale_id")
    author: str
    model: str
    created_at: datetime


@router.get("/findings", response=Listing[StoredFinding])
def list_findings(request: KeyRequest, filters: Query[FindingFilter], paging: Query[Paging]) -> object:
    """The model's findings in all current reports. People's verdicts are in each document's report."""
    # Not those that only a person added.
    findings = scoped(request.workspace, IndexedFinding).filter(level__gt=0)
    return paging.page(filters.filter(findings).select_related("clause"))


@router.post("/documents/{id}/feedback", auth=WRITE, response={201: StoredFeedback})
def give_feedback(request: KeyRequest, id: UUID, body: NewFeedback) -> Feedback:
    """Says that a finding is right, wrong, missed or has a better rationale, or takes that back."""
    document = analysed_document(request, id)
    return feedback.give_feedback(
        document, body.position, body.kind, body.category, body.rationale or "", by=str(request.auth)
    )


@router.get("/documents/{id}/feedback", response=Listing[StoredFeedback])
def list_feedback(request: KeyRequest, id: UUID, paging: Query[Paging]) -> object:
    return paging.page(find_document(request, id).feedback.all())
