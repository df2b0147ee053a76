from uuid import UUID

from django.http import HttpResponse, StreamingHttpResponse
from ninja import Query, Router

from claudette.accounts.access import owned, scoped
from claudette.analysis.exports import FORMATS
from claudette.api import batches
from claudette.api.intake import JSON, MULTIPART, ZIP, Intake
from claudette.api.keys import DELETE, WRITE, KeyRequest
from claudette.api.models import Batch
from claudette.api.openapi import FILE, IDEMPOTENCY_KEY, form, gives, ref, takes
from claudette.api.paging import DatedPaging, Listing
from claudette.api.schemas import BatchState

CANCEL_SECONDS = 10
BODIES = {JSON: ref("NewBatch"), MULTIPART: form("files", {"type": "array", "items": FILE, "minItems": 1})}
router = Router(tags=["Batches"])


@router.post("/batches", auth=WRITE, response={202: BatchState}, openapi_extra=takes(BODIES | {ZIP: FILE}))
def create_batch(request: KeyRequest, idempotency_key: str = IDEMPOTENCY_KEY) -> HttpResponse:
    """Takes up to 10,000 documents as JSON, files or a ZIP. A bad one fails alone, in the results."""
    with Intake(request) as intake:
        entries = intake.batch()

        def create() -> str:
            batch = batches.create_batch(request.workspace, entries, str(request.auth))
            return batches.state_of(batch).model_dump_json()

        answer, headers = intake.once(idempotency_key, create)
    location = {"Location": f"{request.path}/{BatchState.model_validate_json(answer).id}"}
    return HttpResponse(answer, JSON, 202, headers=headers | location)


@router.get("/batches", response=Listing[BatchState])
def list_batches(request: KeyRequest, paging: Query[DatedPaging]) -> object:
    return paging.page(scoped(request.workspace, Batch), batches.state_of)


@router.get("/batches/{id}", response=BatchState)
def get_batch(request: KeyRequest, id: UUID) -> BatchState:
    return batches.state_of(owned(request, Batch, id))


@router.get(
    "/batches/{id}/results", openapi_extra=gives(FORMATS[name].media_type for name in ("jsonl", "csv"))
)
def get_results(
    request: KeyRequest, id: UUID, format: batches.ResultFormat = "jsonl"
) -> StreamingHttpResponse:
    """Streams a report plus `custom_id` for each document, in the order sent.

    While the `Batch-Status` header says `queued` or `running`, unfinished documents are left out.
    """
    return batches.download_results(owned(request, Batch, id), format)


@router.post("/batches/{id}/cancel", auth=WRITE, response=BatchState)
def cancel_batch(request: KeyRequest, id: UUID) -> BatchState:
    """Stops what has not started, and waits a few seconds for what has."""
    batch = owned(request, Batch, id)
    batches.cancel_batch(batch, str(request.auth))
    batches.wait_until(lambda: batches.is_finished(batch), CANCEL_SECONDS)
    return get_batch(request, id)


@router.delete("/batches/{id}", auth=DELETE, response={204: None})
def delete_batch(request: KeyRequest, id: UUID) -> None:
    """Deletes its documents too, with their text and all judgements of them."""
    batches.delete_batch(owned(request, Batch, id), str(request.auth))
