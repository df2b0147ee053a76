"""What is done on a document's page, and reaches review and services too."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from claudette.accounts.access import MemberRequest
from claudette.accounts.audit import record
from claudette.accounts.models import Role
from claudette.analysis.exports import ExportError
from claudette.documents.models import Document
from claudette.documents.reports import lock_workspace
from claudette.documents.submitting import tidy_name
from claudette.documents.views.guard import for_document, may_delete, reader_language, telling
from claudette.documents.views.result import explanation_of
from claudette.portfolio.deleting import delete_documents
from claudette.portfolio.downloads import download
from claudette.review.exchange import adopt
from claudette.review.feedback import give_feedback
from claudette.review.leasing import note_reader
from claudette.review.views.console import explains_refusals


@for_document(Role.VIEWER)
def report(request: MemberRequest, document: Document, format: str) -> HttpResponse:
    note_reader(request, document=document)
    with telling(request, ExportError):
        return download(document, format, reader_language(), near_misses="near_misses" in request.GET)
    return redirect(document)


@for_document(Role.ANNOTATOR, only="POST")
@explains_refusals
def feedback(request: MemberRequest, document: Document, position: int) -> HttpResponse:
    kind, category, rationale = (request.POST.get(name, "") for name in ("kind", "category", "rationale"))
    give_feedback(document, position, kind, category, rationale, by=request.user)
    return explanation_of(request, document, position)


@for_document(Role.ANNOTATOR, only="POST")
@transaction.atomic
def rename(request: MemberRequest, document: Document) -> HttpResponse:
    if name := request.POST.get("name", "").strip():
        lock_workspace(document.workspace_id)
        document.name, document.uploaded_as = tidy_name(name), document.file_name
        document.save(update_fields=["name", "uploaded_as"])
        adopt(document)  # imported judgements find their document by its name
        record(request.workspace, request.user, "document.renamed", document.pk)
    else:
        messages.error(request, _("A document needs a name."))
    return redirect(document)


@for_document(Role.ANNOTATOR, by_link=True)
def delete(request: MemberRequest, document: Document) -> HttpResponse:
    if not may_delete(request, document):
        raise PermissionDenied(_("Only an expert or an owner can delete what somebody else added."))
    if request.method != "POST":
        return render(request, "portfolio/delete_document.html", {"document": document})
    delete_documents(document.workspace, Document.objects.filter(pk=document.pk), request.user)
    messages.success(request, _("The document and its text are deleted."))
    return redirect("documents:home")
