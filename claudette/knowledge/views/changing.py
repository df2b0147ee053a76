"""Every page that changes something has a form, a Preview button and a Save button."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from claudette.accounts import audit
from claudette.accounts.access import MemberRequest, owned, requires, scoped
from claudette.accounts.models import Role
from claudette.analysis.passages import passage_of
from claudette.documents import submitting
from claudette.documents.configuration import current_draft
from claudette.documents.models import IndexedClause
from claudette.documents.views.guard import numbers_in, show, translated
from claudette.knowledge import catalogue
from claudette.knowledge.editing import Amendment, StaleEditError, save
from claudette.knowledge.forms import AmendmentForm, ImportForm, RationaleForm, RetireForm, SensitivityForm
from claudette.knowledge.models import Trial
from claudette.knowledge.previewing import start_trial, stop_trials, trial_context
from claudette.knowledge.templatetags.knowledge import outdated_documents
from claudette.knowledge.views.browsing import entry_or_404
from claudette.review.models import Item
from rationales import PackError


@requires(Role.EXPERT)
def write(request: MemberRequest) -> HttpResponse:
    """`?category=` starts it in one. `?clause=` and `?item=` add stored or reviewed clauses as examples."""
    examples = []
    for name, model in (("clause", IndexedClause), ("item", Item)):
        rows = scoped(request.workspace, model).filter(pk__in=numbers_in(request.GET, name)[:20])
        examples += [" ".join(passage_of(*row).whole.split()) for row in rows.values_list("text", "lead_in")]
    initial = {"category": request.GET.get("category"), "examples": examples}
    return _offer(request, RationaleForm, initial, title=_("Write a rationale"))


@requires(Role.EXPERT)
def edit(request: MemberRequest, key: str) -> HttpResponse:
    """`?revision=` starts it from an earlier state."""
    entry = entry_or_404(request, key)
    states = {str(number): state for number, state in catalogue.states(request.workspace, entry).items()}
    if not (start := states.get(request.GET.get("revision", str(entry.number)))):
        raise Http404
    title = _("Bring back %(id)s") if entry.retired else _("Edit %(id)s")
    initial = vars(start.rationale) | {"based_on": entry.number}
    return _offer(request, RationaleForm, initial, title=title % {"id": key}, entry=entry)


@requires(Role.EXPERT)
def retire(request: MemberRequest, key: str) -> HttpResponse:
    title, entry = _("Retire %(id)s") % {"id": key}, entry_or_404(request, key)
    return _offer(request, RetireForm, {}, title=title, entry=entry, verb=_("Retire"), retiring=True)


@requires(Role.EXPERT)
def import_pack(request: MemberRequest) -> HttpResponse:
    return _offer(request, ImportForm, {}, title=_("Import rationales"), verb=_("Import"))


@requires(Role.EXPERT)
def sensitivity(request: MemberRequest) -> HttpResponse:
    initial = {"high_recall": current_draft(request.workspace).high_recall}
    return _offer(request, SensitivityForm, initial, title=_("Sensitivity"), tab=True)


@requires(Role.EXPERT, only="GET")
def preview(request: MemberRequest, pk: int) -> HttpResponse:
    context = trial_context(owned(request, Trial, pk))
    return show(request, "knowledge/change.html", "knowledge/trial.html", context)


@requires(Role.EXPERT, only="POST")
def reanalyse(request: MemberRequest) -> HttpResponse:
    queue_outdated(request)
    back = request.POST.get("back", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_ours else "knowledge:index")


def queue_outdated(request: MemberRequest) -> None:
    if count := submitting.reanalyse(request.workspace, outdated_documents(request.workspace)):
        audit.record(request.workspace, request.user, "documents.reanalysed", count=count)
        message = ngettext(
            "%(count)d document is being analysed again.",
            "%(count)d documents are being analysed again.",
            count,
        )
        messages.success(request, message % {"count": count})


def preview_of(request: MemberRequest, amendment: Amendment) -> dict[str, Any]:
    """Starts a trial, and gives the context for knowledge/preview.html."""
    trial = start_trial(request.workspace, amendment, str(request.user))
    return trial_context(trial) | {"amendment": amendment}


def commit(request: MemberRequest, amendment: Amendment, note: str) -> list[Any]:
    """Saves it, which ends the person's previews."""
    saved = save(request.workspace, amendment, str(request.user), note)
    stop_trials(request.workspace, str(request.user))
    return saved


def _offer(
    request: MemberRequest, kind: type[AmendmentForm], initial: dict[str, Any], **page: Any
) -> HttpResponse:
    workspace, by, status = request.workspace, str(request.user), 200
    sent = (request.POST.copy(), request.FILES) if request.method == "POST" else ()
    form = kind(*sent, workspace=workspace, by=by, entry=page.get("entry"), initial=initial)
    try:
        if form.is_valid():
            amendment = form.amendment()
            if "preview" in request.POST:
                page |= preview_of(request, amendment)
            elif not (isinstance(form, ImportForm) and form.unanswered):
                return _save(request, amendment, form.cleaned_data.get("note", ""))
    except StaleEditError as error:
        status = 409
        form.add_error(None, _("%(cause)s Nothing was saved.") % {"cause": error})
        if isinstance(form, RationaleForm) and form.entry and not request.htmx:
            page |= {"merged": True, "parts": form.merge_in(form.entry)}
    except PackError as error:
        form.add_error(None, _("This cannot be saved: %(cause)s") % {"cause": translated(error)})
    if request.htmx:
        return render(request, "knowledge/preview.html", page | {"form": form})
    status = max(status, 400) if form.errors else status
    return render(request, "knowledge/change.html", page | {"form": form}, status=status)


def _save(request: MemberRequest, amendment: Amendment, note: str) -> HttpResponse:
    if count := len(commit(request, amendment, note)):
        message = ngettext(
            "Saved %(count)d change. Every new analysis uses it.",
            "Saved %(count)d changes. Every new analysis uses them.",
            count,
        )
        messages.success(request, message % {"count": count})
    else:
        messages.info(request, _("Nothing differs, so nothing was saved."))
    keys = [*amendment.retire, *(rationale.id for rationale in amendment.put)]
    if len(keys) == 1:
        return redirect("knowledge:detail", keys[0])
    return redirect("knowledge:index" if amendment.high_recall is None else "knowledge:sensitivity")
