"""Every page that changes something has a form, a Preview button and a Save button."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from claudette.accounts import audit
from claudette.accounts.access import MemberRequest, requires, scoped
from claudette.accounts.models import Role
from claudette.analysis.exports.characters import counted
from claudette.analysis.passages import passage_of
from claudette.documents import submitting
from claudette.documents.models import Clause
from claudette.documents.progress import worker_problem
from claudette.documents.reports import readable
from claudette.knowledge import catalogue, previewing
from claudette.knowledge.changes import Change, StaleEditError, steps
from claudette.knowledge.editing import save
from claudette.knowledge.forms import ChangeForm, ImportForm, RationaleForm, RetireForm, SensitivityForm
from claudette.knowledge.models import Trial
from claudette.knowledge.outdated import outdated_documents
from claudette.knowledge.views.browsing import entry_or_404
from claudette.review.models import Item
from rationales import PackError


@requires(Role.EXPERT)
def write(request: MemberRequest) -> HttpResponse:
    """`?category=` starts it in one. `?clause=` and `?item=` add stored or reviewed clauses as examples."""
    examples = []
    for name, model in (("clause", Clause), ("item", Item)):
        wanted = [pk for pk in request.GET.getlist(name) if pk.isdecimal() and len(pk) < 19][:20]
        rows = scoped(request.workspace, model).filter(pk__in=wanted).values_list("text", "lead_in")
        examples += [" ".join(passage_of(*row).whole.split()) for row in rows]
    initial = {"category": request.GET.get("category"), "examples": examples}
    options = {"workspace": request.workspace, "entry": None, "by": str(request.user), "initial": initial}
    return _offer(request, RationaleForm, options, {"title": "Write a rationale"})


@requires(Role.EXPERT)
def edit(request: MemberRequest, key: str) -> HttpResponse:
    """`?revision=` starts it from an earlier state."""
    entry = entry_or_404(request, key)
    states = {str(state.number): state for state, _ in catalogue.history(request.workspace, entry)}
    if not (start := states.get(request.GET.get("revision", str(entry.number)))):
        raise Http404
    initial = vars(start.rationale) | {"based_on": entry.number}
    options = {"workspace": request.workspace, "entry": entry, "by": str(request.user), "initial": initial}
    title = f"Bring back {key}" if entry.retired else f"Edit {key}"
    return _offer(request, RationaleForm, options, {"title": title, "entry": entry})


@requires(Role.EXPERT)
def retire(request: MemberRequest, key: str) -> HttpResponse:
    entry = entry_or_404(request, key)
    page = {"title": f"Retire {key}", "entry": entry, "verb": "Retire", "retiring": True}
    return _offer(request, RetireForm, {"entry": entry}, page)


@requires(Role.EXPERT)
def import_pack(request: MemberRequest) -> HttpResponse:
    return _offer(request, ImportForm, {}, {"title": "Import rationales", "verb": "Import"})


@requires(Role.EXPERT)
def sensitivity(request: MemberRequest) -> HttpResponse:
    initial = {"high_recall": catalogue.wants_high_recall(request.workspace)}
    return _offer(request, SensitivityForm, {"initial": initial}, {"title": "Sensitivity", "tab": True})


@requires(Role.EXPERT)
@require_safe
def preview(request: MemberRequest, pk: int) -> HttpResponse:
    context = _trial_context(get_object_or_404(scoped(request.workspace, Trial), pk=pk))
    return render(request, "knowledge/trial.html" if request.htmx else "knowledge/change.html", context)


@requires(Role.EXPERT)
@require_POST
def reanalyse(request: MemberRequest) -> HttpResponse:
    count = submitting.reanalyse(request.workspace, outdated_documents(request.workspace))
    audit.record(request.workspace, request.user, "documents.reanalysed", count=count)
    messages.success(request, f"{counted(count, 'document')} queued to be analysed again.")
    back = request.POST.get("back", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_ours else "knowledge:index")


def _offer(
    request: MemberRequest, kind: type[ChangeForm], options: dict[str, Any], page: dict[str, Any]
) -> HttpResponse:
    if request.method != "POST":
        return render(request, "knowledge/change.html", page | {"form": kind(**options)})
    form, status = kind(request.POST.copy(), request.FILES, **options), 400
    try:
        if form.is_valid() and "preview" in request.POST:
            page, status = page | _start_preview(request, form.change()), 200
        elif form.is_valid():
            return _save(request, form.change(), form.cleaned_data.get("note", ""))
    except StaleEditError as error:
        form.add_error(None, f"{error} Nothing was saved. Save again to put your version in its place.")
        if "entry" in page and not request.htmx:
            form.data["based_on"] = page["entry"].number  # type: ignore[index]
        page, status = page | {"conflict": True}, 409
    except PackError as error:
        form.add_error(None, f"This cannot be saved: {error}")
    if request.htmx:
        return render(request, "knowledge/preview.html", page | {"form": form})
    return render(request, "knowledge/change.html", page | {"form": form}, status=status)


def _save(request: MemberRequest, change: Change, note: str) -> HttpResponse:
    count = save(request.workspace, change, str(request.user), note)
    previewing.stop_trials(request.workspace, str(request.user))
    if not count:
        messages.info(request, "Nothing differs, so nothing was saved.")
    else:
        what = counted(count, "rationale") if len(change.put) > 1 else "the change"
        messages.success(request, f"Saved {what}. Every new analysis uses it.")
    keys = [*change.retire, *(rationale.id for rationale in change.put)]
    if len(keys) == 1:
        return redirect("knowledge:detail", keys[0])
    return redirect("knowledge:index" if keys else "knowledge:sensitivity")


def _start_preview(request: MemberRequest, change: Change) -> dict[str, Any]:
    known = catalogue.entries(request.workspace)
    differing = [rationale.id for rationale, retired in steps(change, known, "") if not retired]
    return _trial_context(previewing.start_trial(request.workspace, change, str(request.user))) | {
        "added": [key for key in differing if key not in known],
        "replaced": [key for key in differing if key in known],
    }


def _trial_context(trial: Trial) -> dict[str, Any]:
    return {
        "trial": trial,
        "problem": worker_problem(trial.queue) if trial.pending else trial.error,
        "sections": previewing.sections(trial),
        "document_count": readable(trial.workspace).count(),
    }
