from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Max
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from claudette.accounts.access import MemberRequest, requires, scoped, search_words
from claudette.accounts.audit import record
from claudette.accounts.models import Role
from claudette.documents.models import READ, Document
from claudette.documents.submitting import Submission, submit
from claudette.leases.models import State
from claudette.portfolio.forms import ServiceForm, UploadForm
from claudette.portfolio.models import Service, Version
from claudette.portfolio.versions import add_version, queue_check


@requires(Role.VIEWER)
def index(request: MemberRequest) -> HttpResponse:
    services = scoped(request.workspace, Service)
    for word in search_words(request):
        services = services.filter(name__icontains=word)
    page = Paginator(services.order_by(Lower("name")).values("pk"), 50).get_page(request.GET.get("page"))
    shown = services.filter(pk__in=[row["pk"] for row in page]).order_by(Lower("name"))
    counted = shown.annotate(version_count=Count("versions"), latest=Max("versions__date"))
    return render(request, "portfolio/services.html", {"page": page, "services": counted})


@requires(Role.ANNOTATOR)
def edit(request: MemberRequest, pk: int | None = None) -> HttpResponse:
    service = _service(request, pk) if pk else None
    form = ServiceForm(
        request.POST if request.method == "POST" else None, instance=service, workspace=request.workspace
    )
    if not form.is_valid():
        return render(request, "portfolio/service_form.html", {"form": form, "editing": pk})
    return redirect(form.store(request.user))


@requires(Role.VIEWER)
def detail(request: MemberRequest, pk: int) -> HttpResponse:
    return _page(request, _service(request, pk), UploadForm())


@requires(Role.ANNOTATOR)
@require_POST
def upload(request: MemberRequest, pk: int) -> HttpResponse:
    service, form = _service(request, pk), UploadForm(request.POST, request.FILES)
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            with transaction.atomic():
                (analysis,) = submit(
                    request.workspace, [Submission(file.name, file.read())], user=request.user
                )
                add_version(service, analysis.document, form.cleaned_data["date"], by=request.user)
            return redirect(service)
        except ValidationError as error:
            form.add_error("date", error)
    return _page(request, service, form)


@requires(Role.ANNOTATOR)
@require_POST
def check_now(request: MemberRequest, pk: int) -> HttpResponse:
    service = _service(request, pk)
    if service.url:
        queue_check(service)
    return redirect(service)


@requires(Role.VIEWER)
@require_POST
def follow(request: MemberRequest, pk: int) -> HttpResponse:
    service = _service(request, pk)
    if "stop" in request.POST:
        service.followers.remove(request.user)
    else:
        service.followers.add(request.user)
    return redirect(service)


@requires(Role.EXPERT)
@require_POST
def delete(request: MemberRequest, pk: int) -> HttpResponse:
    _service(request, pk).delete()
    record(request.workspace, request.user, "service.deleted", pk)
    messages.success(request, _("The service is deleted. Its versions are still among your documents."))
    return redirect("portfolio:services")


def _service(request: MemberRequest, pk: int) -> Service:
    return get_object_or_404(scoped(request.workspace, Service), pk=pk)


def _page(request: MemberRequest, service: Service, form: UploadForm) -> HttpResponse:
    # Asked first, so that work which ends meanwhile is either shown or polled for.
    unfinished = [State.QUEUED, State.RUNNING]
    busy = (
        service.checks.filter(state__in=unfinished).exists()
        or service.versions.filter(document__status=Document.Status.PENDING).exists()
        or service.refreshes.filter(state__in=unfinished).exists()
    )
    rows: list[tuple[Version, Version | None]] = []
    previous = None
    for version in service.versions.select_related("document"):
        readable = version.document.status in READ
        rows.append((version, previous if readable else None))
        previous = version if readable else previous
    context = {
        "service": service,
        "rows": rows[::-1],
        "readable": [version for version, _previous in rows[::-1] if version.document.status in READ],
        "checks": service.checks.order_by("-pk")[:5],
        "busy": busy,
        "following": service.followers.contains(request.user),
        "sends_email": settings.SENDS_EMAIL,
        "form": form,
    }
    return render(request, "portfolio/service.html", context)
