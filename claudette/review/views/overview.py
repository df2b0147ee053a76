"""Progress and agreement, similar clauses, and judgements in and out."""

from django.contrib import messages
from django.db import transaction
from django.forms import modelform_factory
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from claudette.accounts.access import MemberRequest, check_role, requires
from claudette.accounts.audit import record
from claudette.accounts.models import Role
from claudette.documents.models import Document, IndexedClause
from claudette.documents.reports import lock_workspace
from claudette.documents.views.guard import for_document
from claudette.review.answers import AnswerError
from claudette.review.card import precedents
from claudette.review.exchange import Import, export_records, import_records, unused_imports
from claudette.review.leasing import note_reader
from claudette.review.models import Item, Judgement, Plan
from claudette.review.progress import ReviewProgress
from claudette.review.records import MAX_BYTES, MAX_RECORDS, read_records, write_csv, write_jsonl

FORMATS = {"jsonl": (write_jsonl, "application/x-ndjson"), "csv": (write_csv, "text/csv; charset=utf-8")}
PlanForm = modelform_factory(Plan, fields=["double_percent", "audit_percent"])


@requires(Role.ANNOTATOR)
def progress(request: MemberRequest) -> HttpResponse:
    form = PlanForm(request.POST or None, instance=Plan.of(request.workspace))
    if form.is_bound:
        check_role(request, Role.EXPERT)
        if form.is_valid():
            form.save()
            record(request.workspace, request.user, "review.planned", **form.cleaned_data)
            messages.success(request, _("Saved. The shares apply to clauses queued from now on."))
            return redirect(request.path)
    context = {"progress": ReviewProgress(request.workspace), "form": form}
    return render(request, "review/progress.html", context)


@for_document(Role.ANNOTATOR)
def similar(request: MemberRequest, document: Document, position: int) -> HttpResponse:
    item = Item.of(get_object_or_404(IndexedClause, document=document, position=position))
    return render(request, "review/similar.html", {"precedents": precedents(request.workspace, item)})


@requires(Role.ANNOTATOR)
def data(request: MemberRequest) -> HttpResponse:
    judgements = Judgement.objects.filter(workspace=request.workspace).answered()
    unused = judgements.filter(item__in=unused_imports(request.workspace))
    counts = {"total": judgements.count(), "unused": unused.count()}
    return render(request, "review/data.html", counts | {"most": MAX_RECORDS})


def _export(request: MemberRequest, document: Document | None = None, *, format: str) -> HttpResponseBase:
    if format not in FORMATS:
        raise Http404
    write, media_type = FORMATS[format]
    judgements = Judgement.objects.filter(workspace=request.workspace).answered()
    records = export_records(judgements.filter(item__document=document) if document else judgements)
    note_reader(request, **{"document": document} if document else {})
    record(request.workspace, request.user, "judgements.exported", document.pk if document else "")
    headers = {"Content-Disposition": f'attachment; filename="judgements.{format}"'}
    return StreamingHttpResponse(write(records), content_type=media_type, headers=headers)


export_all, export_document = requires(Role.ANNOTATOR)(_export), for_document(Role.ANNOTATOR)(_export)


@requires(Role.EXPERT, only="POST")
def import_file(request: MemberRequest) -> HttpResponse:
    try:
        if "file" not in request.FILES:
            raise AnswerError(_("Choose a file first."))
        records = read_records(request.FILES.getlist("file")[0].read(MAX_BYTES + 1))
        _tell(request, import_records(request.workspace, records, request.user))
    except AnswerError as error:
        messages.error(request, _("Nothing was imported. %(fault)s") % {"fault": error})
    return redirect("review:data")


@requires(Role.EXPERT, only="POST")
@transaction.atomic
def delete_imported(request: MemberRequest) -> HttpResponse:
    lock_workspace(request.workspace.pk)
    clauses = unused_imports(request.workspace).delete()[1].get(Item._meta.label, 0)
    record(request.workspace, request.user, "judgements.deleted", clauses=clauses)
    messages.success(request, _("The judgements that no document uses are deleted."))
    return redirect("review:data")


def _tell(request: MemberRequest, result: Import) -> None:
    said = [ngettext("Imported %d judgement.", "Imported %d judgements.", result.added) % result.added]
    if count := result.known:
        said.append(ngettext("%d had been imported before.", "%d had been imported before.", count) % count)
    if count := result.edited:
        rulings = ngettext("%d edited row is now your ruling.", "%d edited rows are now your rulings.", count)
        said.append(rulings % count)
    messages.success(request, " ".join(said))
    if result.unasked:
        message = _(
            "Rows with no “fair” say nothing about the newer categories, unless the file names them. "
            "Write “all” there for rows that were checked for every category."
        )
        messages.info(request, message)
    if result.unknown_rationales:
        message = _("Some name rationales that this workspace does not have now: %(ids)s.")
        messages.warning(request, message % {"ids": ", ".join(result.unknown_rationales[:10])})
