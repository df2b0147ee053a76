"""The front page: hand in a contract, and find the ones handed in before."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from claudette.accounts import throttle
from claudette.accounts.access import (
    MemberRequest,
    check_role,
    page_of,
    posted,
    public,
    requires,
    scoped,
    search_words,
)
from claudette.accounts.audit import record
from claudette.accounts.models import Role
from claudette.accounts.workspaces import anonymous_workspace
from claudette.documents.configuration import current_draft
from claudette.documents.forms import UploadForm
from claudette.documents.models import Document, named
from claudette.documents.submitting import submit
from claudette.documents.views.guard import may_delete
from claudette.leases.models import Priority
from claudette.reading import SUFFIXES
from claudette.reading.limits import MAX_BYTES, MEGABYTE

PAGE_SIZE = 25
MOST_INTERACTIVE = 3  # more at once are a batch, and let other people's uploads pass


@public
def home(request: HttpRequest) -> HttpResponseBase:
    if settings.ANONYMOUS_UPLOADS and not request.user.is_authenticated:
        return _for_visitors(request)
    return _for_members(request)


@requires(Role.VIEWER)
def _for_members(request: MemberRequest) -> HttpResponse:
    form = UploadForm(*posted(request))
    if form.is_bound:
        check_role(request, Role.ANNOTATOR)
    if set(form.errors) == {"url"} and request.FILES:  # a page cannot be given its chosen files again
        message = _("“%(address)s” is no web address, and was left out.")
        messages.error(request, message % {"address": form.data["url"][:200]})
        form = UploadForm({**request.POST.dict(), "url": ""}, request.FILES)
    if not form.is_valid():
        return _page(request, form, **_library(request))
    priority = Priority.INTERACTIVE if form.count() <= MOST_INTERACTIVE else Priority.BULK
    first, *others = submit(request.workspace, form.submissions(), priority=priority, user=request.user)
    record(request.workspace, request.user, "document.added", first.document_id, count=form.count())
    if not others:
        return redirect(first.document)
    messages.success(request, _("Documents added: %(count)d.") % {"count": form.count()})
    return redirect("documents:home")


def _for_visitors(request: HttpRequest) -> HttpResponse:
    form = UploadForm(*posted(request))
    # Fetching is for members, or anybody could make this server call other sites.
    if form.is_valid() and (form.count() > 1 or form.cleaned_data["url"]):
        form.add_error(None, _("Without an account, give one file or one text at a time."))
    if not form.is_valid():
        return _page(request, form, anonymous_hours=settings.ANONYMOUS_HOURS)
    key = f"anonymous:{throttle.client_address(request)}"
    if wait := throttle.spend(key, settings.ANONYMOUS_UPLOADS_PER_HOUR, 3600):
        return throttle.too_many(request, wait)
    return redirect(submit(anonymous_workspace(), form.submissions())[0].document)


def _library(request: MemberRequest) -> dict[str, object]:
    documents = scoped(request.workspace, Document).select_related("workspace").order_by("-created_at", "-id")
    found = documents.filter(named(search_words(request), "name"))
    page = page_of(request, found, PAGE_SIZE)
    known = set(current_draft(request.workspace).categories())
    rows = [(each, may_delete(request, each), each.readable and known - {*each.checked}) for each in page]
    return {"page": page, "rows": rows, "waiting": any(row.status == Document.Status.PENDING for row in page)}


def _page(request: HttpRequest, form: UploadForm, **more: object) -> HttpResponse:
    context = {"form": form, "suffixes": ",".join(sorted(SUFFIXES)), "megabytes": MAX_BYTES // MEGABYTE}
    return render(request, "documents/home.html", context | more, status=400 if form.errors else 200)
