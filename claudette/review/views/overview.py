"""Progress and agreement, similar clauses, and judgements in and out."""

from django.contrib import messages
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from claudette.accounts.access import MemberRequest, check_role, requires, scoped
from claudette.accounts.audit import record
from claudette.accounts.models import Role
from claudette.analysis.exports.characters import counted
from claudette.documents.models import Clause, Document
from claudette.documents.views.guard import for_document
from claudette.review.exchange import export_records, import_records
from claudette.review.forms import PlanForm
from claudette.review.items import item_of
from claudette.review.models import Item, Judgement, Plan
from claudette.review.progress import Progress
from claudette.review.records import MAX_BYTES, MAX_RECORDS, RecordError, read_records, write_csv, write_jsonl
from claudette.review.similar import precedents

FORMATS = {"jsonl": (write_jsonl, "application/x-ndjson"), "csv": (write_csv, "text/csv; charset=utf-8")}


@requires(Role.ANNOTATOR)
def progress(request: MemberRequest) -> HttpResponse:
    form = PlanForm(request.POST or None, instance=Plan.of(request.workspace))
    if form.is_bound:
        check_role(request, Role.EXPERT)
        if form.is_valid():
            form.save()
            record(request.workspace, request.user, "review.planned", **form.cleaned_data)
            messages.success(request, "Saved. The shares apply to clauses queued from now on.")
            return redirect(request.path)
    return render(request, "review/progress.html", {"progress": Progress(request.workspace), "form": form})


@for_document(Role.ANNOTATOR)
def similar(request: MemberRequest, document: Document, position: int) -> HttpResponse:
    item = item_of(get_object_or_404(Clause, document=document, position=position))
    return render(request, "review/similar.html", {"precedents": precedents(request.workspace, item)})


@requires(Role.ANNOTATOR)
def data(request: MemberRequest) -> HttpResponse:
    judgements = Judgement.objects.filter(workspace=request.workspace).answered()
    counts = {"total": judgements.count(), "homeless": judgements.filter(item__document=None).count()}
    return render(request, "review/data.html", counts | {"most": MAX_RECORDS})


@requires(Role.ANNOTATOR)
def export_all(request: MemberRequest, format: str) -> StreamingHttpResponse:
    return _export(request, format, None)


@for_document(Role.ANNOTATOR)
def export_document(request: MemberRequest, document: Document, format: str) -> StreamingHttpResponse:
    return _export(request, format, document)


@requires(Role.EXPERT)
@require_POST
def import_file(request: MemberRequest) -> HttpResponse:
    try:
        if "file" not in request.FILES:
            raise RecordError("Choose a file first.")
        records = read_records(request.FILES.getlist("file")[0].read(MAX_BYTES + 1))
        result = import_records(request.workspace, records, request.user)
    except RecordError as error:
        messages.error(request, f"Nothing was imported. {error}")
        return redirect("review:data")
    known = f" {result.known:,} had been imported before." if result.known else ""
    messages.success(request, f"Imported {counted(result.added, 'judgement')}.{known}")
    if result.unknown_rationales:
        names = ", ".join(result.unknown_rationales[:10])
        messages.warning(request, f"Some name rationales that this workspace does not have now: {names}.")
    return redirect("review:data")


@requires(Role.EXPERT)
@require_POST
def delete_imported(request: MemberRequest) -> HttpResponse:
    _, counts = scoped(request.workspace, Item).filter(document=None).delete()
    record(request.workspace, request.user, "judgements.deleted", clauses=counts.get(Item._meta.label, 0))
    messages.success(request, "The judgements without a document are deleted.")
    return redirect("review:data")


def _export(request: MemberRequest, format: str, document: Document | None) -> StreamingHttpResponse:
    if format not in FORMATS:
        raise Http404
    write, media_type = FORMATS[format]
    judgements = Judgement.objects.filter(workspace=request.workspace).answered()
    records = export_records(judgements.filter(item__document=document) if document else judgements)
    record(request.workspace, request.user, "judgements.exported", document.pk if document else "")
    headers = {"Content-Disposition": str(content_disposition_header(True, f"judgements.{format}"))}
    return StreamingHttpResponse(write(records), content_type=media_type, headers=headers)
