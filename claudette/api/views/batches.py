"""The site's pages for batches, whether a person or a program sent them."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from claudette.accounts.access import MemberRequest, check_role, owned, page_of, requires, scoped
from claudette.accounts.models import Role
from claudette.api import batches, limits
from claudette.api.entries import Incoming, from_files
from claudette.api.intake import checked
from claudette.api.models import Batch
from claudette.api.problems import ProblemError
from claudette.documents.models import Analysis
from claudette.leases.health import worker_problem
from claudette.reading import SUFFIXES
from claudette.reading.limits import MEGABYTE

BATCHES_A_PAGE = 15
ITEMS_A_PAGE = 50
STAGE_NAMES = {
    "analyzed": _("Analysed"),
    "partial": _("Incomplete"),
    "failed": _("Not read"),
    "running": _("Running"),
    "queued": _("Waiting"),
    "cancelled": _("Cancelled"),
    "deleted": _("Deleted"),
}
STATUS_NAMES = STAGE_NAMES | {"completed": _("Completed")}


@requires(Role.VIEWER)
def index(request: MemberRequest) -> HttpResponse:
    error = ""
    if request.method == "POST":
        check_role(request, Role.ANNOTATOR)
        try:
            return redirect(batches.create_batch(request.workspace, _entries(request), request.user))
        except ProblemError as problem:
            error = problem.detail
    newest = scoped(request.workspace, Batch).order_by("-created_at", "-id")
    page = page_of(request, newest, BATCHES_A_PAGE)
    rows = [_summary(batch) for batch in page]
    context = {
        "page": page,
        "rows": rows,
        "waiting": any(row["waiting"] for row in rows),
        "error": error,
        "suffixes": ",".join(sorted({".zip", *SUFFIXES})),
        "most": limits.BATCH_DOCUMENTS,
        "megabytes": limits.FILES_BYTES // MEGABYTE,
    }
    return render(request, "api/batches.html", context, status=400 if error else 200)


@requires(Role.VIEWER)
def detail(request: MemberRequest, pk: UUID) -> HttpResponse:
    batch = owned(request, Batch, pk)
    context = _summary(batch)
    items = batch.items.select_related("analysis__document").order_by("position")
    if (show := request.GET.get("show")) in batches.STAGES:
        items = items.filter(batches.STAGES[show])
    page = page_of(request, items, ITEMS_A_PAGE)
    context |= {
        "page": page,
        "rows": [(item, _why_unread(item.analysis), *_folder_and_file(item.analysis)) for item in page],
        "show": show,
        "problem": (worker_problem() or _fetching_problem(batch)) if context["waiting"] else "",
    }
    return render(request, "api/batch.html", context)


@requires(Role.VIEWER)
def results(request: MemberRequest, pk: UUID, format: str) -> StreamingHttpResponse:
    if format not in ("jsonl", "csv"):
        raise Http404
    return batches.download_results(owned(request, Batch, pk), format)  # type: ignore[arg-type]


@requires(Role.ANNOTATOR, only="POST")
def cancel(request: MemberRequest, pk: UUID) -> HttpResponse:
    batch = owned(request, Batch, pk)
    batches.cancel_batch(batch, request.user)
    return redirect(batch)


@requires(Role.EXPERT)
def delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    batch = owned(request, Batch, pk)
    if request.method != "POST":
        documents = batches.documents_in(batch)
        context = {"batch": batch, "count": documents.count(), "reviewed": documents.filter(reviewed=True)}
        return render(request, "api/delete_batch.html", context)
    batches.delete_batch(batch, request.user, spare_reviewed=True)
    messages.success(request, _("The batch is deleted."))
    return redirect("api:batches")


def _entries(request: MemberRequest) -> list[Incoming]:
    addresses = request.POST.get("urls", "").replace("\0", "").split()
    fetched = [Incoming(address, None, url=address) for address in addresses]
    if entries := checked([*from_files(list(request.FILES.getlist("files"))), *fetched]):
        return entries
    raise ProblemError(422, "invalid", str(_("Choose files or a ZIP, or give web addresses.")))


def _summary(batch: Batch) -> dict[str, object]:
    state = batches.state_of(batch)
    waiting = state.counts.queued + state.counts.running
    return {
        "batch": batch,
        "state": state,
        "waiting": waiting,
        "done": state.counts.analyzed + state.counts.partial + state.counts.failed,
        "status": STATUS_NAMES[state.status],
        "first": batch.items.order_by("position").values_list("analysis__document__name", flat=True).first(),
        "stages": [(stage, name, getattr(state.counts, stage)) for stage, name in STAGE_NAMES.items()],
    }


def _fetching_problem(batch: Batch) -> str:
    unfetched = batch.items.filter(batches.UNFINISHED, analysis__due_at=None)
    return worker_problem("background") if unfetched.exists() else ""


def _folder_and_file(analysis: Analysis | None) -> tuple[str, str]:
    name = analysis.document.name if analysis else ""
    folder, _slash, file = name.rpartition("/")
    return ("", name) if "://" in name else (folder, file)


def _why_unread(analysis: Analysis | None) -> str:
    failure = analysis.stored.report().error if analysis and analysis.outcome == "failed" else None
    return failure.message if failure else ""
