from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from claudette.accounts.access import MemberRequest, posted, requires, scoped
from claudette.accounts.audit import record
from claudette.accounts.models import Role
from claudette.analysis.comparison.telling import Telling
from claudette.analysis.comparison.writing import write
from claudette.documents.models import Document
from claudette.documents.views.guard import for_document, reader_language
from claudette.portfolio.downloads import attachment
from claudette.portfolio.forms import FilingForm
from claudette.portfolio.models import Service, Version
from claudette.portfolio.versions import add_version, compare_documents, queue_refresh
from claudette.review.leasing import note_reader


@for_document(Role.ANNOTATOR)
def file_document(request: MemberRequest, document: Document) -> HttpResponse:
    services = scoped(request.workspace, Service)
    initial = {"date": timezone.localdate(document.created_at)}
    form = FilingForm(*posted(request), initial=initial)
    if form.is_valid():
        name = " ".join(form.cleaned_data["service"].split())
        try:
            with transaction.atomic():
                service = services.filter(name__iexact=name).first() or _new_service(request, name, document)
                add_version(service, document, form.cleaned_data["date"], by=request.user)
            return redirect(service)
        except ValidationError as error:
            form.add_error(None, error)
    names = services.order_by("name").values_list("name", flat=True)
    context = {"document": document, "form": form, "names": names}
    return render(request, "portfolio/file_document.html", context)


@requires(Role.EXPERT, only="POST")
@transaction.atomic
def remove(request: MemberRequest, pk: int) -> HttpResponse:
    """The document stays in the workspace."""
    version = get_object_or_404(scoped(request.workspace, Version, "service__workspace"), pk=pk)
    version.delete()
    queue_refresh(version.service)
    record(request.workspace, request.user, "version.removed", version.document_id)
    return redirect(version.service)


@requires(Role.VIEWER)
def choose(request: MemberRequest) -> HttpResponse:
    """Takes a form's choice of two documents to their comparison's own address."""
    try:
        return redirect("portfolio:compare", *(UUID(request.GET.get(side, "")) for side in ("old", "new")))
    except ValueError:
        raise Http404 from None


@requires(Role.VIEWER)
def compare(request: MemberRequest, old: UUID, new: UUID) -> HttpResponse:
    documents = scoped(request.workspace, Document).select_related("version__service")
    before, after = (get_object_or_404(documents, pk=pk) for pk in (old, new))
    note_reader(request, document__in=[old, new])
    comparison, language = compare_documents(before, after), reader_language()
    if "download" in request.GET:
        page = write("html", comparison, language=language)
        return HttpResponse(page, headers=attachment("what changed", "html"))
    telling = Telling(comparison, language)
    context = {"old": before, "new": after, "comparison": comparison, "telling": telling}
    return render(request, "portfolio/compare.html", context)


def _new_service(request: MemberRequest, name: str, document: Document) -> Service:
    url = document.url if len(document.url) <= 2000 else ""
    service, _ = Service.objects.get_or_create(workspace=request.workspace, name=name, defaults={"url": url})
    service.follow(request.user)
    record(request.workspace, request.user, "service.created", service.pk)
    return service
