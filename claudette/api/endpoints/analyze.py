from uuid import UUID

from django.db import transaction
from django.http import HttpResponse
from django.urls import reverse
from ninja import Query, Router, Schema
from pydantic import Field

from claudette.accounts import audit
from claudette.analysis.report import Report
from claudette.api.batches import wait_until
from claudette.api.endpoints.documents import described, find_document
from claudette.api.idempotency import once
from claudette.api.intake import JSON, MULTIPART, document_in
from claudette.api.keys import WRITE, KeyRequest
from claudette.api.openapi import FILE, IDEMPOTENCY_KEY, form, ref, takes
from claudette.api.schemas import Name, StoredDocument
from claudette.documents.models import Document, StoredReport
from claudette.documents.submitting import submit

BODIES = {JSON: ref("NewDocument"), MULTIPART: form("file", FILE), "application/octet-stream": FILE}
router = Router(tags=["Documents"])


class AnalyzeOptions(Schema):
    wait: int = Field(30, ge=0, le=120, description="Seconds to wait for the report.")
    filename: Name = Field("document", description="For a file that is sent as the whole body.")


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
    with document_in(request, options.filename) as intake:

        @transaction.atomic
        def store() -> str:
            (analysis,) = submit(request.workspace, [entry.submission() for entry in intake.entries])
            audit.record(
                request.workspace, str(request.auth), "document.added", analysis.document_id, count=1
            )
            return str(analysis.document_id)

        id, headers = once(request, idempotency_key, intake.fingerprint, store)
    headers |= {"Location": reverse("v1:get_report", args=[id]), "Document-Id": id}
    pending = Document.objects.filter(pk=id, status=Document.Status.PENDING)
    wait_until(lambda: not pending.exists(), options.wait)
    if first := StoredReport.objects.filter(analysis__document=UUID(id)).order_by("pk").first():
        return HttpResponse(first.json(), JSON, headers=headers)
    return HttpResponse(described(find_document(request, id)).model_dump_json(), JSON, 202, headers=headers)
