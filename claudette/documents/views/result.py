"""The result page, and the fragments that it asks for."""

from django.http import Http404, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from claudette.accounts.access import MemberRequest
from claudette.accounts.models import Role
from claudette.documents.explanation import explain
from claudette.documents.feedback import FeedbackError, give_feedback
from claudette.documents.models import Document
from claudette.documents.paper import Paper
from claudette.documents.progress import progress_of
from claudette.documents.reports import load_report
from claudette.documents.views.guard import for_document, link_expiry, may_delete


@for_document(Role.VIEWER, by_link=True)
def detail(request: MemberRequest, document: Document) -> HttpResponse:
    # Asked first: a report that arrives in between then shows with a progress line that soon ends.
    progress = progress_of(document)
    document.refresh_from_db(fields=["status", "current"])
    report = load_report(document)
    context = {
        "document": document,
        "report": report,
        "progress": progress,
        "may_delete": may_delete(request, document),
        "expiry": link_expiry(document) if document.workspace.anonymous else None,
    }
    if report is None or report.status == "failed":
        return render(request, "documents/unread.html", context)
    paper = Paper(report, get_language() or "en")
    first = explain(document, report, paper.marks[0].position, request.user) if paper.marks else None
    return render(request, "documents/result.html", context | {"paper": paper, "explanation": first})


@for_document(Role.VIEWER, by_link=True)
def progress(request: MemberRequest, document: Document) -> HttpResponse:
    now = progress_of(document)
    if now is None:
        return HttpResponseClientRefresh()
    if request.GET.get("shown") == str(now.key):
        return HttpResponse(status=204)
    return render(request, "documents/progress.html", {"document": document, "progress": now})


@for_document(Role.VIEWER, by_link=True)
def clause(request: MemberRequest, document: Document, position: int) -> HttpResponse:
    return _explanation(request, document, position)


@for_document(Role.ANNOTATOR)
@require_POST
def feedback(request: MemberRequest, document: Document, position: int) -> HttpResponse:
    kind, category, rationale = (request.POST.get(name, "") for name in ("kind", "category", "rationale"))
    try:
        give_feedback(document, position, kind, category, rationale, by=request.user)
    except FeedbackError as error:
        return HttpResponseBadRequest(str(error), content_type="text/plain; charset=utf-8")
    return _explanation(request, document, position)


def _explanation(request: MemberRequest, document: Document, position: int) -> HttpResponse:
    if not request.htmx:
        return redirect(f"{document.get_absolute_url()}#c{position}")
    report = load_report(document)
    if report is None or position >= len(report.clauses):
        raise Http404
    context = {"document": document, "explanation": explain(document, report, position, request.user)}
    return render(request, "documents/explanation.html", context)
