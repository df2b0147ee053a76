from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from claudette.accounts.access import MemberRequest, requires, scoped
from claudette.accounts.models import Role
from claudette.analysis.exports import ExportError
from claudette.documents.models import Document
from claudette.portfolio.downloads import download


@requires(Role.VIEWER)
def report(request: MemberRequest, pk: UUID, format: str) -> HttpResponse:
    document = get_object_or_404(scoped(request.workspace, Document), pk=pk)
    try:
        return download(document, format)
    except ExportError as error:
        messages.error(request, str(error))
        return redirect(document)
