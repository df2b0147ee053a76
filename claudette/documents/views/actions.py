"""What else can be done with one document."""

from io import BytesIO

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from claudette.accounts.access import MemberRequest
from claudette.accounts.audit import record
from claudette.accounts.models import Role
from claudette.documents.deleting import delete_documents
from claudette.documents.models import Document, Upload
from claudette.documents.reports import load_report
from claudette.documents.submitting import reanalyse
from claudette.documents.views.guard import for_document, may_delete
from claudette.leases.models import Priority


@for_document(Role.VIEWER, by_link=True)
def text(request: MemberRequest, document: Document) -> HttpResponse:
    if (report := load_report(document)) is None:
        raise Http404
    return render(request, "documents/text.html", {"document": document, "report": report})


@for_document(Role.VIEWER)
def original(request: MemberRequest, document: Document) -> FileResponse:
    upload = get_object_or_404(Upload, document=document)
    # Never shown in the browser: an uploaded web page would run as this site.
    return FileResponse(
        BytesIO(upload.data),
        as_attachment=True,
        filename=document.name,
        content_type="application/octet-stream",
    )


@for_document(Role.ANNOTATOR)
@require_POST
def again(request: MemberRequest, document: Document) -> HttpResponse:
    if reanalyse(request.workspace, Document.objects.filter(pk=document.pk), Priority.INTERACTIVE):
        record(request.workspace, request.user, "document.reanalysed", document.pk)
    return redirect(document)


@for_document(Role.ANNOTATOR, by_link=True)
def delete(request: MemberRequest, document: Document) -> HttpResponse:
    if not may_delete(request, document):
        raise PermissionDenied("Only an expert or an owner can delete what somebody else added.")
    if request.method != "POST":
        return render(request, "documents/delete.html", {"document": document})
    delete_documents(document.workspace, Document.objects.filter(pk=document.pk), request.user)
    messages.success(request, _("The document and its text are deleted."))
    return redirect("documents:home")
