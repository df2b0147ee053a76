"""The button “Not this one”: a clause becomes a counterexample, and its document is analysed again."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from claudette.accounts.access import MemberRequest, requires, scoped
from claudette.accounts.models import Role
from claudette.analysis.passages import passages_of
from claudette.documents.models import Document
from claudette.documents.reports import load_report, locked, readable
from claudette.documents.submitting import reanalyse
from claudette.documents.views.guard import numbers_in, refusal, translated
from claudette.knowledge.catalogue import entries, states
from claudette.knowledge.editing import Amendment, save
from claudette.knowledge.models import Revision
from claudette.leases.models import UNDER_WAY, Priority
from memnet.detector import MAX_RATIONALES
from rationales import PackError, Rationale, category_named
from rationales.packs import MAX_TEXT_CHARACTERS


@requires(Role.EXPERT, only="POST")
def refute(request: MemberRequest, pk: UUID, position: int, category: str) -> HttpResponse:
    """`?rationale=` names the one that does not fit. Without it, none of the category does."""
    document = get_object_or_404(readable(request.workspace), pk=pk)
    if not (report := load_report(document)) or position >= len(report.clauses):
        raise Http404
    clause = report.clauses[position]
    found = [each for each in clause.weighed if each.category == category]
    listed = {span for finding in found for span in finding.covers}
    passages = passages_of(report, [clause, *(c for c in report.clauses if c.span in listed)])
    # The model reads only the ends of a long lead-in, and a counterexample has to be what it reads.
    texts = [
        (p.whole if len(p.whole) == len(p.as_read) else p.as_read)[:MAX_TEXT_CHARACTERS] for p in passages
    ]
    cited = [match.id for finding in found for match in finding.rationales]
    general = [ground.id for ground in category_named(category).grounds[:1]]
    keys = [key] if (key := request.GET.get("rationale")) else [*cited, *general]
    # One for a list, or one that cites as many as it may, can rest on more than it shows.
    every = not key and (listed or len(cited) >= MAX_RATIONALES)
    try:
        with locked(request.workspace):
            put = [
                replace(each.rationale, counterexamples=(*each.rationale.counterexamples, *texts))
                for name, each in entries(request.workspace).items()
                if each.rationale.category == category and not each.retired and (every or name in keys)
            ]
            saved = _save(request, document, put, _("Not this one"))
    except PackError as error:
        return refusal(translated(error))
    context = _context(request, document, saved)
    if "untick" in request.GET:  # or accepting the review card would confirm what was just refuted
        context["unticked"] = [(f"rationale-{category}", key) if key else ("category", category)]
    return render(request, "knowledge/refuted.html", context)


@requires(Role.EXPERT)
@require_http_methods(["GET", "POST"])
def refuted(request: MemberRequest, pk: UUID) -> HttpResponse:
    """POST takes back what the `?revision=`s added. GET reloads the page once the new report is there."""
    document = get_object_or_404(readable(request.workspace), pk=pk)
    revisions = list(scoped(request.workspace, Revision).filter(pk__in=numbers_in(request.GET, "revision")))
    if request.method == "POST":
        with locked(request.workspace):
            catalogue, put = entries(request.workspace), []
            for revision in revisions:
                entry = catalogue[revision.rationale_id]
                earlier = states(request.workspace, entry).get(revision.number - 1, revision).rationale
                added = set(revision.counterexamples) - set(earlier.counterexamples)
                kept = tuple(each for each in entry.rationale.counterexamples if each not in added)
                put += [] if entry.retired else [replace(entry.rationale, counterexamples=kept)]
            _save(request, document, put, _("Undone"))
        return render(request, "knowledge/refuted.html", _context(request, document, []) | {"undone": True})
    if document.analyses.filter(state__in=UNDER_WAY).exists():
        return HttpResponse(status=204)
    if revisions:
        context = _context(request, document, revisions) | {"waiting": False}
        messages.success(request, render_to_string("knowledge/refuted.html", context))
    return HttpResponseClientRefresh()


def _save(request: MemberRequest, document: Document, put: list[Rationale], note: str) -> list[Any]:
    saved = save(request.workspace, Amendment(put), str(request.user), note)
    reanalyse(request.workspace, Document.objects.filter(pk=document.pk), Priority.INTERACTIVE)
    return saved


def _context(request: MemberRequest, document: Document, revisions: list[Revision]) -> dict[str, Any]:
    reload = request.GET.get("reload", "")
    query = urlencode({"revision": [each.pk for each in revisions], "reload": reload}, doseq=True)
    return {
        "ids": Truncator(", ".join(each.rationale_id for each in revisions)).words(MAX_RATIONALES),
        "address": f"{reverse('knowledge:refuted', args=[document.pk])}?{query}",
        "waiting": bool(reload),
    }
