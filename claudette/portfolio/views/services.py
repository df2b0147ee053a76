from itertools import pairwise

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Max, Q
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from claudette.accounts.access import MemberRequest, owned, page_of, posted, requires, scoped, search_words
from claudette.accounts.audit import record
from claudette.accounts.models import Role
from claudette.documents.models import Analysis, named
from claudette.documents.submitting import Submission, submit
from claudette.leases.models import UNDER_WAY, State
from claudette.portfolio.forms import ServiceForm, VersionForm
from claudette.portfolio.models import Check, Refresh, Service
from claudette.portfolio.versions import add_version, basis_of, queue_check, queue_refresh


@requires(Role.VIEWER)
def index(request: MemberRequest) -> HttpResponse:
    services = scoped(request.workspace, Service).filter(named(search_words(request), "name"))
    page = page_of(request, services.order_by(Lower("name")).values("pk"), 50)
    shown = services.filter(pk__in=[row["pk"] for row in page]).order_by(Lower("name"))
    counted = shown.annotate(version_count=Count("versions"), latest=Max("versions__date"))
    return render(request, "portfolio/services.html", {"page": page, "services": counted})


@requires(Role.ANNOTATOR)
def edit(request: MemberRequest, pk: int | None = None) -> HttpResponse:
    service = owned(request, Service, pk) if pk else None
    form = ServiceForm(*posted(request), instance=service, workspace=request.workspace)
    if not form.is_valid():
        return render(request, "portfolio/service_form.html", {"form": form, "editing": pk})
    return redirect(form.store(request.user))


@requires(Role.VIEWER)
def detail(request: MemberRequest, pk: int) -> HttpResponse:
    return _page(request, owned(request, Service, pk), VersionForm())


@requires(Role.ANNOTATOR, only="POST")
def upload(request: MemberRequest, pk: int) -> HttpResponse:
    service, form = owned(request, Service, pk), VersionForm(request.POST, request.FILES)
    if form.is_valid():
        file = form.cleaned_data["file"]
        submission = Submission(file.name, file.read())
        try:
            with transaction.atomic():
                (analysis,) = submit(request.workspace, [submission], user=request.user)
                add_version(service, analysis.document, form.cleaned_data["date"], by=request.user)
            return redirect(service)
        except ValidationError as error:
            form.add_error("date", error)
    return _page(request, service, form)


@requires(Role.ANNOTATOR, only="POST")
def check_now(request: MemberRequest, pk: int) -> HttpResponse:
    service = owned(request, Service, pk)
    if service.url:
        queue_check(service)
    return redirect(service)


@requires(Role.VIEWER, only="POST")
def follow(request: MemberRequest, pk: int) -> HttpResponse:
    service = owned(request, Service, pk)
    if "stop" in request.POST:
        service.followers.remove(request.user)
    else:
        service.follow(request.user)
    return redirect(service)


@requires(Role.EXPERT, only="POST")
def delete(request: MemberRequest, pk: int) -> HttpResponse:
    owned(request, Service, pk).delete()
    record(request.workspace, request.user, "service.deleted", pk)
    messages.success(request, _("The service is deleted. Its versions are still among your documents."))
    return redirect("portfolio:services")


def _page(request: MemberRequest, service: Service, form: VersionForm) -> HttpResponse:
    # Asked first, so that work which ends meanwhile is either shown or polled for.
    unfinished = Q(state__in=UNDER_WAY)
    checking = service.checks.filter(unfinished).exists()
    comparing = (
        Analysis.objects.filter(unfinished, document__version__service=service).exists()
        or service.refreshes.filter(unfinished).exists()
    )
    versions = list(service.versions.select_related("document"))
    readable = [version for version in versions if version.document.readable]
    before = {version: previous for previous, version in pairwise(readable)}
    summed_up = {each for each in before if basis_of(before[each], each).items() <= each.summary.items()}
    gave_up = service.refreshes.order_by("pk").values_list("state", flat=True).last() == State.FAILED
    if len(summed_up) < len(before) and not (comparing or gave_up):  # a verdict has changed what stands
        queue_refresh(service)
        comparing = True
    context = {
        "service": service,
        "rows": [
            (each, before.get(each), each.summary if each in summed_up else {}) for each in versions[::-1]
        ],
        "readable": readable[::-1],
        "checks": service.checks.order_by("-pk")[:5],
        "waits_for": Check.queue if checking else Refresh.queue if comparing else "",
        "following": service.followers.contains(request.user),
        "sends_email": settings.SENDS_EMAIL,
        "form": form,
    }
    return render(request, "portfolio/service.html", context)
