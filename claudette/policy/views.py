from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from claudette.accounts import throttle
from claudette.accounts.access import MemberRequest, requires, scoped
from claudette.accounts.models import Role
from claudette.documents import configuration
from claudette.documents.configuration import current_draft
from claudette.documents.models import Document
from claudette.documents.progress import worker_problem
from claudette.documents.submitting import reanalyse
from claudette.policy import versions
from claudette.policy.forms import RulesForm
from claudette.policy.graph import graph_of
from claudette.policy.models import Drafting, Preview, RulesVersion
from claudette.policy.previewing import analysed, changed_clauses
from rationales.rules import Checked, shipped_rules
from rationales.rules.compiler import rule_lines
from rationales.rules.drafting import closest_examples, examples
from rationales.rules.endpoint import Endpoint
from rationales.rules.notation import formula_of

DRAFTS_PER_HOUR = 60


@requires(Role.VIEWER)
@require_safe
def editor(request: MemberRequest, number: int | None = None) -> HttpResponse:
    """With a number, an earlier version is opened for saving anew."""
    latest = versions.latest_version(request.workspace)
    shown = (
        latest
        if number is None
        else get_object_or_404(scoped(request.workspace, RulesVersion), number=number)
    )
    return _editor_page(
        request, {"text": shown.text, "based_on": latest.number, "reanalyse": True}, shown=shown
    )


@requires(Role.EXPERT)
@require_POST
def edit(request: MemberRequest, action: str) -> HttpResponse:
    """Every button of the editor. htmx gets the part that changed; a plain form gets the whole page."""
    form = RulesForm(request.POST)
    if not form.is_valid():
        problems = " ".join(f"{name}: {' '.join(map(str, errors))}" for name, errors in form.errors.items())
        return HttpResponse(problems, status=400, content_type="text/plain")
    entered = form.cleaned_data
    if action == "save":
        return _save(request, entered)
    context = {"check": _reading, "preview": _start_preview, "draft": _start_drafting}[action](
        request, entered
    )
    if request.htmx:
        return render(request, f"policy/{action}.html", context)
    return _editor_page(request, entered, **context)


@requires(Role.EXPERT)
@require_safe
def preview(request: MemberRequest, pk: int) -> HttpResponse:
    context = _preview_context(get_object_or_404(scoped(request.workspace, Preview), pk=pk))
    return render(request, "policy/preview.html" if request.htmx else "policy/result.html", context)


@requires(Role.EXPERT)
@require_safe
def drafting(request: MemberRequest, pk: int) -> HttpResponse:
    context = _drafting_context(get_object_or_404(scoped(request.workspace, Drafting), pk=pk))
    return render(request, "policy/draft.html" if request.htmx else "policy/result.html", context)


@requires(Role.VIEWER)
@require_safe
def history(request: MemberRequest) -> HttpResponse:
    saved = scoped(request.workspace, RulesVersion)
    page = Paginator(saved, 20).get_page(request.GET.get("page"))
    earlier = dict(
        saved.filter(number__in=[version.number - 1 for version in page]).values_list("number", "text")
    )
    entries = [(v, versions.differences(earlier.get(v.number - 1, ""), v.text)) for v in page]
    return render(request, "policy/history.html", {"page": page, "entries": entries})


@requires(Role.VIEWER)
@require_safe
def download(request: MemberRequest, number: int) -> HttpResponse:
    version = get_object_or_404(scoped(request.workspace, RulesVersion), number=number)
    headers = {"Content-Disposition": f'attachment; filename="claudette-{number}.rules"'}
    return HttpResponse(f"{version.text}\n", content_type="text/plain; charset=utf-8", headers=headers)


def _editor_page(
    request: MemberRequest, entered: dict[str, Any], status: int = 200, **extra: Any
) -> HttpResponse:
    context = {
        "entered": entered,
        "latest": versions.latest_version(request.workspace),
        "all_examples": examples(),
        "defaults": [{"rule": rule} for _, rule in rule_lines(shipped_rules("default"))],
        "categories": current_draft(request.workspace).categories().values(),
        "has_model": Endpoint.from_environment() is not None,
    }
    return render(request, "policy/editor.html", context | _reading(request, entered) | extra, status=status)


def _check(request: MemberRequest, text: str) -> Checked:
    return configuration.checked(text, current_draft(request.workspace).nameable())


def _reading(request: MemberRequest, entered: dict[str, Any]) -> dict[str, Any]:
    checked, lines = _check(request, entered["text"]), entered["text"].split("\n")
    faults = [("error", fault) for fault in checked.errors] + [
        ("warning", fault) for fault in checked.warnings
    ]
    return {
        "checked": checked,
        "faults": [(kind, fault, lines[fault.line - 1]) for kind, fault in faults],
        "formulas": [(rule, formula_of(rule)) for rule in checked.rules],
        "graph": graph_of(checked.rules),
    }


def _save(request: MemberRequest, entered: dict[str, Any]) -> HttpResponse:
    text, based_on, latest = (
        entered["text"],
        entered["based_on"] or 0,
        versions.latest_version(request.workspace),
    )
    if _check(request, text).errors:
        messages.error(request, "Nothing was saved. Put the errors right first.")
        return _editor_page(request, entered, status=400)
    if text == latest.text:
        messages.info(request, "These rules are already in force.")
    else:
        try:
            version = versions.save_version(request.workspace, text, based_on, entered["note"], request.user)
        except versions.StaleEditError:
            latest = versions.latest_version(request.workspace)
            undone = versions.differences(latest.text, text)
            return _editor_page(request, entered | {"based_on": latest.number}, status=409, conflict=undone)
        messages.success(request, f"Saved as {version}. It applies to every new analysis.")
    if entered["reanalyse"] and (count := reanalyse(request.workspace, scoped(request.workspace, Document))):
        messages.info(request, f"Stored documents queued to be analysed again: {count:,}.")
    return redirect("policy:editor")


def _start_preview(request: MemberRequest, entered: dict[str, Any]) -> dict[str, Any]:
    if errors := _check(request, entered["text"]).errors:
        return {"preview_problem": f"Put the errors right first. {errors[0]}"}
    waiting = scoped(request.workspace, Preview).filter(text=entered["text"], finished_at=None).first()
    return _preview_context(
        waiting or Preview.objects.create(workspace=request.workspace, text=entered["text"])
    )


def _preview_context(job: Preview) -> dict[str, Any]:
    return {
        "preview": job,
        "preview_problem": worker_problem(job.queue) if job.pending else job.error,
        "changes": changed_clauses(job),
        "change_count": sum(job.totals.values()),
        "document_count": analysed(job).count(),
    }


def _start_drafting(request: MemberRequest, entered: dict[str, Any]) -> dict[str, Any]:
    wording = " ".join(entered["wording"].split())
    if not wording:
        return {"draft_problem": "First write what the rule should do."}
    if not Endpoint.from_environment():
        return {"closest": closest_examples(wording)}
    if throttle.spend(f"draft-rule:{request.workspace.pk}", DRAFTS_PER_HOUR, 3600):
        problem = f"A workspace may ask the language model {DRAFTS_PER_HOUR} times an hour."
        return {"closest": closest_examples(wording), "draft_problem": problem}
    return _drafting_context(Drafting.objects.create(workspace=request.workspace, wording=wording))


def _drafting_context(job: Drafting) -> dict[str, Any]:
    return {
        "drafting": job,
        "draft_problem": worker_problem(job.queue) if job.pending else job.error,
        "closest": [] if job.pending else closest_examples(job.wording),
    }
