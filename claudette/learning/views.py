from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import ModelForm, modelform_factory
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from claudette.accounts import audit
from claudette.accounts.access import MemberRequest, page_of, requires
from claudette.accounts.models import Role
from claudette.documents.views.guard import telling
from claudette.knowledge.previewing import problem_of
from claudette.learning import snapshots, versions
from claudette.learning.families import FAMILIES, Family
from claudette.learning.models import MIN_JUDGEMENTS, Automation, TrainingRun
from claudette.leases import claims

AutomationForm = modelform_factory(Automation, fields=["threshold", "promote"])


@requires(Role.VIEWER, only="GET")
def models(request: MemberRequest, family: str = "en") -> HttpResponse:
    return _overview(request, _family(family), AutomationForm(instance=Automation.of(request.workspace)))


@requires(Role.EXPERT, only="POST")
def automate(request: MemberRequest, family: str) -> HttpResponse:
    shown, form = _family(family), AutomationForm(request.POST, instance=Automation.of(request.workspace))
    if not form.is_valid():
        return _overview(request, shown, form, status=400)
    form.save()
    audit.record(request.workspace, request.user, "training.automated", **form.cleaned_data)
    messages.success(request, _("Saved."))
    return redirect("learning:family", family)


@requires(Role.EXPERT, only="POST")
def retrain(request: MemberRequest, family: str) -> HttpResponse:
    with telling(request, ValidationError):
        return redirect(snapshots.start_run(request.workspace, _family(family), str(request.user)))
    return redirect("learning:family", family)


@requires(Role.VIEWER, only="GET")
def run(request: MemberRequest, family: str, number: int) -> HttpResponse:
    shown = _run(request, family, number)
    context: dict[str, Any] = {"run": shown, "problem": problem_of(shown)}
    if comparison := shown.comparison:
        context["rows"] = [*comparison.named_rows, (_("All"), comparison.total)]
    if request.htmx and not shown.pending:
        return HttpResponseClientRefresh()
    if request.htmx:
        return render(request, "learning/progress.html", context)
    return render(request, "learning/run.html", context | _standing(request, _family(family)))


@requires(Role.EXPERT, only="POST")
def cancel(request: MemberRequest, family: str, number: int) -> HttpResponse:
    if claims.cancel(TrainingRun.objects.filter(pk=_run(request, family, number).pk)):
        audit.record(request.workspace, request.user, "training.cancelled", f"{family} {number}")
    return redirect("learning:family", family)


@requires(Role.EXPERT, only="POST")
def promote(request: MemberRequest, family: str, number: int) -> HttpResponse:
    with telling(request, ValidationError):
        versions.promote(request.workspace, _family(family), number, str(request.user))
        chosen = versions.chosen_run(request.workspace, _family(family))
        if not (chosen and chosen.outdated):
            messages.success(request, _("It is live. Every new analysis uses it."))
    return redirect("learning:family", family)


def _family(key: str) -> Family:
    if key not in FAMILIES:
        raise Http404
    return FAMILIES[key]


def _run(request: MemberRequest, family: str, number: int) -> TrainingRun:
    return get_object_or_404(versions.runs(request.workspace, _family(family)), number=number)


def _standing(request: MemberRequest, family: Family) -> dict[str, Any]:
    return {
        "family": family,
        "live": versions.live_number(request.workspace, family),
        "rollback": versions.rollback_number(request.workspace, family),
    }


def _overview(request: MemberRequest, family: Family, form: ModelForm, status: int = 200) -> HttpResponse:
    workspace = request.workspace
    runs = versions.runs(workspace, family)
    context = _standing(request, family) | {
        "families": FAMILIES.values(),
        "chosen": versions.chosen_run(workspace, family),
        "live_run": versions.live_run(workspace, family),
        "promotion": versions.promotions(workspace, family).first(),
        "latest": (latest := runs.first()),
        "judged": snapshots.count_judged(workspace, family),
        "new": snapshots.count_judged(workspace, family, since=latest) if latest else None,
        "minimum": MIN_JUDGEMENTS,
        "page": page_of(request, runs, 20),
        "form": form,
    }
    return render(request, "learning/models.html", context, status=status)
