from difflib import unified_diff
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from claudette.accounts import throttle
from claudette.accounts.access import MemberRequest, owned, page_of, requires, scoped
from claudette.accounts.models import Role
from claudette.documents import configuration
from claudette.documents.configuration import current_draft
from claudette.documents.views.guard import refusal, show, translated
from claudette.knowledge.editing import Amendment, StaleEditError
from claudette.knowledge.previewing import problem_of
from claudette.knowledge.views.changing import commit, preview_of, queue_outdated
from claudette.rule_editor.graph import graph_of
from claudette.rule_editor.models import Drafting, RulesVersion
from rationales.rules import Checked, shipped_rules
from rationales.rules.compiler import rule_lines
from rationales.rules.drafting import MAX_WORDING, closest_examples, examples
from rationales.rules.endpoint import Endpoint
from rationales.rules.notation import formula_of

DRAFTS_PER_HOUR = 60


class RulesForm(forms.Form):
    # The checker, not the form, refuses a text that is too long, so that nothing typed is lost.
    text = forms.CharField(required=False, strip=False)
    based_on = forms.IntegerField(min_value=0, required=False)
    note = forms.CharField(max_length=200, required=False)
    reanalyse = forms.BooleanField(required=False)
    wording = forms.CharField(max_length=MAX_WORDING, required=False)

    def clean_text(self) -> str:
        return self.cleaned_data["text"].replace("\r\n", "\n").replace("\r", "\n").rstrip()


@requires(Role.VIEWER, only="GET")
def editor(request: MemberRequest, number: int | None = None) -> HttpResponse:
    """With a number, an earlier version is opened for saving anew."""
    latest = _latest(request)
    shown = get_object_or_404(scoped(request.workspace, RulesVersion), number=number) if number else latest
    entered = {"text": shown.text, "based_on": latest.number, "reanalyse": True}
    return _editor_page(request, entered, shown=shown)


@requires(Role.EXPERT, only="POST")
def edit(request: MemberRequest, action: str) -> HttpResponse:
    """Every button of the editor. htmx gets the part that changed; a plain form gets the whole page."""
    form = RulesForm(request.POST)
    if not form.is_valid():
        faults = (f"{name}: {' '.join(map(str, errors))}" for name, errors in form.errors.items())
        return refusal(" ".join(faults))
    entered = form.cleaned_data
    if action == "save":
        return _save(request, entered)
    act, part = {
        "check": (_reading, "rule_editor/check.html"),
        "preview": (_start_preview, "knowledge/preview.html"),
        "draft": (_start_drafting, "rule_editor/draft.html"),
    }[action]
    context = act(request, entered)
    return render(request, part, context) if request.htmx else _editor_page(request, entered, **context)


@requires(Role.EXPERT, only="GET")
def drafting(request: MemberRequest, pk: int) -> HttpResponse:
    job = owned(request, Drafting, pk)
    return show(request, "rule_editor/page.html", "rule_editor/draft.html", _drafting_context(job))


@requires(Role.VIEWER, only="GET")
def history(request: MemberRequest) -> HttpResponse:
    saved = scoped(request.workspace, RulesVersion)
    page = page_of(request, saved, 20)
    earlier = saved.filter(number__in=[version.number - 1 for version in page])
    texts = dict(earlier.values_list("number", "text"))
    entries = [(each, _differences(texts.get(each.number - 1, ""), each.text)) for each in page]
    return render(request, "rule_editor/history.html", {"page": page, "entries": entries})


@requires(Role.VIEWER, only="GET")
def download(request: MemberRequest, number: int) -> HttpResponse:
    version = get_object_or_404(scoped(request.workspace, RulesVersion), number=number)
    headers = {"Content-Disposition": f'attachment; filename="claudette-{number}.rules"'}
    return HttpResponse(f"{version.text}\n", content_type="text/plain; charset=utf-8", headers=headers)


def _latest(request: MemberRequest) -> RulesVersion:
    """The version in force, or an empty version 0."""
    return scoped(request.workspace, RulesVersion).first() or RulesVersion(number=0)


def _differences(old: str, new: str) -> list[tuple[str, str]]:
    """The lines that were "added" and "removed"."""
    lines = list(unified_diff(old.splitlines(), new.splitlines(), n=0))[2:]
    kinds = {"+": "added", "-": "removed"}
    return [(kinds[line[0]], line[1:]) for line in lines if line[0] in kinds and line[1:].strip()]


def _editor_page(
    request: MemberRequest, entered: dict[str, Any], status: int = 200, **extra: Any
) -> HttpResponse:
    categories = sorted(current_draft(request.workspace).categories())
    context = _reading(request, entered) | {
        "entered": entered,
        "latest": _latest(request),
        "all_examples": examples(),
        "defaults": [{"rule": rule} for _line, rule in rule_lines(shipped_rules("default"))],
        "categories": [key.replace("_", " ") for key in categories],
        "has_model": Endpoint.from_environment() is not None,
    }
    return render(request, "rule_editor/editor.html", context | extra, status=status)


def _check(request: MemberRequest, text: str) -> Checked:
    return configuration.checked(text, current_draft(request.workspace).nameable())


def _reading(request: MemberRequest, entered: dict[str, Any]) -> dict[str, Any]:
    checked, lines = _check(request, entered["text"]), entered["text"].split("\n")
    faults = {"error": checked.errors, "warning": checked.warnings}
    return {
        "checked": checked,
        "faults": [(kind, fault, lines[fault.line - 1]) for kind in faults for fault in faults[kind]],
        "formulas": [(rule, formula_of(rule)) for rule in checked.rules],
        "graph": graph_of(checked.rules),
    }


def _save(request: MemberRequest, entered: dict[str, Any]) -> HttpResponse:
    if _check(request, entered["text"]).errors:
        messages.error(request, _("Nothing was saved. Put the errors right first."))
        return _editor_page(request, entered, status=400)
    amendment = Amendment(rules=entered["text"], rules_based_on=entered["based_on"] or 0)
    try:
        saved = commit(request, amendment, entered["note"])
    except StaleEditError:
        latest = _latest(request)
        undone = _differences(latest.text, entered["text"])
        return _editor_page(request, entered | {"based_on": latest.number}, status=409, conflict=undone)
    if saved:
        message = _("Saved as version %(number)d. It applies to every new analysis.")
        messages.success(request, message % {"number": saved[0].number})
    else:
        messages.info(request, _("These rules are already in force."))
    if entered["reanalyse"]:
        queue_outdated(request)
    return redirect("rule_editor:editor")


def _start_preview(request: MemberRequest, entered: dict[str, Any]) -> dict[str, Any]:
    if errors := _check(request, entered["text"]).errors:
        fault = translated(f"{errors[0].cause} {errors[0].fix}")
        error = _("Line %(line)d: %(fault)s") % {"line": errors[0].line, "fault": fault}
        return {"refusal": _("Put the errors right first. %(error)s") % {"error": error}}
    return preview_of(request, Amendment(rules=entered["text"]))


def _start_drafting(request: MemberRequest, entered: dict[str, Any]) -> dict[str, Any]:
    wording = " ".join(entered["wording"].split())
    if not wording:
        return {"draft_problem": _("First write what the rule should do.")}
    if not Endpoint.from_environment():
        return {"closest": closest_examples(wording)}
    if throttle.spend(f"draft-rule:{request.workspace.pk}", DRAFTS_PER_HOUR, 3600):
        problem = _("A workspace may ask the language model %(count)d times an hour.")
        return {"closest": closest_examples(wording), "draft_problem": problem % {"count": DRAFTS_PER_HOUR}}
    return _drafting_context(Drafting.objects.create(workspace=request.workspace, wording=wording))


def _drafting_context(job: Drafting) -> dict[str, Any]:
    return {
        "drafting": job,
        "draft_problem": problem_of(job),
        "closest": [] if job.pending else closest_examples(job.wording),
    }
