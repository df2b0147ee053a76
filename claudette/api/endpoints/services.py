import datetime
from typing import Literal
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from ninja import Query, Router
from pydantic import Field

from claudette.accounts import audit
from claudette.accounts.access import owned, scoped
from claudette.analysis.comparison.changes import Change
from claudette.analysis.report import Failure
from claudette.api.endpoints.documents import analysed_document, find_document
from claudette.api.intake import JSON
from claudette.api.keys import DELETE, WRITE, KeyRequest
from claudette.api.paging import Listing, Paging
from claudette.api.schemas import Day, Id, Input, Name, Output, WebAddress
from claudette.portfolio import versions
from claudette.portfolio.forms import ServiceForm
from claudette.portfolio.models import Service, Version
from claudette.portfolio.versions import queue_check

router = Router(tags=["Services and versions"])


class NewService(Input):
    name: Name
    url: WebAddress | None = Field(None, description="Where its terms are published.")
    check_every_days: Literal[1, 7, 30] | None = Field(None, description="Null: only when asked.")


class StoredService(Output):
    id: int
    name: str
    url: str
    check_every_days: int | None
    checked_at: datetime.datetime | None
    check_error: str = Field(description="Why the last check failed, if it did.")


class NewVersion(Input):
    document: Id
    date: Day | None = Field(None, description="Today, unless given.")


class StoredVersion(Output):
    id: int
    document: UUID = Field(validation_alias="document_id")
    date: datetime.date
    fetched: bool


class ComparedReport(Output):
    source: str
    status: str
    error: Failure | None
    model: str | None


class VersionChanges(Output):
    status: str = Field(description="The worse of the two reports'. If `failed`, nothing was compared.")
    notices: list[str]
    findings: dict[str, int] = Field(description="How many are new, worse, gone and milder.")
    old: ComparedReport
    new: ComparedReport
    changes: list[Change]


@router.get("/compare", response=VersionChanges)
def compare(request: KeyRequest, old: UUID, new: UUID) -> HttpResponse:
    """What changed between any two documents of the workspace."""
    comparison = versions.compare_documents(analysed_document(request, old), analysed_document(request, new))
    return HttpResponse(comparison.to_json(), JSON)


@router.post("/services", auth=WRITE, response={201: StoredService})
def create_service(request: KeyRequest, body: NewService) -> Service:
    """With a `url`, its terms are fetched at once as the first version."""
    return _store(request, body, None)


@router.get("/services", response=Listing[StoredService])
def list_services(request: KeyRequest, paging: Query[Paging]) -> object:
    return paging.page(scoped(request.workspace, Service))


@router.get("/services/{id}", response=StoredService)
def get_service(request: KeyRequest, id: int) -> Service:
    return owned(request, Service, id)


@router.put("/services/{id}", auth=WRITE, response=StoredService)
def replace_service(request: KeyRequest, id: int, body: NewService) -> Service:
    return _store(request, body, get_service(request, id))


@router.delete("/services/{id}", auth=DELETE, response={204: None})
def delete_service(request: KeyRequest, id: int) -> None:
    """Its versions stay among the documents."""
    get_service(request, id).delete()
    audit.record(request.workspace, str(request.auth), "service.deleted", id)


@router.post("/services/{id}/check", auth=WRITE, response={202: StoredService})
def check_service(request: KeyRequest, id: int) -> Service:
    """Fetches its terms now, and files them as a version if their wording has changed."""
    service = get_service(request, id)
    if not service.url:
        raise ValidationError("The service has no url to check.")
    queue_check(service)
    return get_service(request, id)


@router.post("/services/{id}/versions", auth=WRITE, response={201: StoredVersion})
def add_version(request: KeyRequest, id: int, body: NewVersion) -> Version:
    """Files a document of the workspace as the service's terms on a date."""
    service, document = get_service(request, id), find_document(request, body.document)
    return versions.add_version(service, document, body.date, by=str(request.auth))


@router.get("/services/{id}/versions", response=Listing[StoredVersion])
def list_versions(request: KeyRequest, id: int, paging: Query[Paging]) -> object:
    """The last one filed comes first, whatever its date."""
    return paging.page(get_service(request, id).versions.all())


def _store(request: KeyRequest, body: NewService, service: Service | None) -> Service:
    form = ServiceForm(body.model_dump(exclude_none=True), instance=service, workspace=request.workspace)
    if not form.is_valid():
        raise ValidationError(
            [f"{name}: {' '.join(map(str, faults))}" for name, faults in form.errors.items()]
        )
    return form.store(str(request.auth))
