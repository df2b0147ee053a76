"""A document's pages, and the fragments that they ask for."""

import zlib
from datetime import timedelta
from io import BytesIO

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from claudette.accounts.access import MemberRequest
from claudette.accounts.audit import record
from claudette.accounts.models import Role
from claudette.analysis.exports.account import Account, Options
from claudette.analysis.report import Report
from claudette.documents.configuration import current_draft
from claudette.documents.explanation import Explanation
from claudette.documents.models import Document, Download, Feedback, Upload
from claudette.documents.paper import Paper
from claudette.documents.reports import load_report, report_or_reason
from claudette.documents.submitting import reanalyse
from claudette.documents.views.guard import for_document, link_expiry, may_delete, reader_language
from claudette.leases.health import worker_problem
from claudette.leases.models import UNDER_WAY, Priority, State
from claudette.translation import translator


@for_document(Role.VIEWER, by_link=True)
def detail(request: MemberRequest, document: Document) -> HttpResponse:
    # Asked first: a report that arrives in between then shows with a progress line that soon ends.
    under_way = _progress(document)
    document.refresh_from_db(fields=["status", "current"])
    report = report_or_reason(document)
    account = account_of(document, report)
    context = {
        "document": document,
        "report": report,
        "account": account,
        "progress": under_way,
        "may_delete": may_delete(request, document),
        "expiry": link_expiry(document) if document.workspace.anonymous else None,
    }
    if report.status == "failed":
        return render(request, "documents/unread.html", context)
    paper = Paper(account, {each.text_hash for each in Feedback.standing(document.feedback.all())})
    first = Explanation(document, account, paper.ticks[0].position, request.user) if paper.ticks else None
    return render(request, "documents/result.html", context | {"paper": paper, "explanation": first})


@for_document(Role.VIEWER, by_link=True)
def progress(request: MemberRequest, document: Document) -> HttpResponse:
    if (now := _progress(document)) is None:
        return HttpResponseClientRefresh()
    if request.GET.get("shown") == now["key"]:
        return HttpResponse(status=204)
    return render(request, "documents/progress.html", {"document": document, "progress": now})


@for_document(Role.VIEWER, by_link=True)
def clause(request: MemberRequest, document: Document, position: int) -> HttpResponse:
    return explanation_of(request, document, position)


def explanation_of(request: MemberRequest, document: Document, position: int) -> HttpResponse:
    if not request.htmx:
        return redirect(f"{document.get_absolute_url()}#c{position}")
    report = load_report(document)
    if report is None or position >= len(report.clauses):
        raise Http404
    explanation = Explanation(document, account_of(document, report), position, request.user)
    return render(request, "documents/explanation.html", {"document": document, "explanation": explanation})


@for_document(Role.VIEWER, by_link=True)
def text(request: MemberRequest, document: Document) -> HttpResponse:
    if (report := load_report(document)) is None:
        raise Http404
    context = {"document": document, "report": report, "account": account_of(document, report)}
    return render(request, "documents/text.html", context)


@for_document(Role.VIEWER)
def original(request: MemberRequest, document: Document) -> FileResponse:
    data = BytesIO(get_object_or_404(Upload, document=document).data)
    # Never shown in the browser: an uploaded web page would run as this site.
    return FileResponse(
        data, as_attachment=True, filename=document.file_name, content_type="application/octet-stream"
    )


@for_document(Role.ANNOTATOR, only="POST")
def again(request: MemberRequest, document: Document) -> HttpResponse:
    if reanalyse(request.workspace, Document.objects.filter(pk=document.pk), Priority.INTERACTIVE):
        record(request.workspace, request.user, "document.reanalysed", document.pk)
    return redirect(document)


def account_of(document: Document, report: Report) -> Account:
    known, words = current_draft(document.workspace), translator(reader_language())
    options = Options(words=words, near_misses=True, categories=list(known.categories()), house=known.house())
    return Account(report, options)


def _progress(document: Document) -> dict[str, str] | None:
    """What to tell somebody who waits, if an analysis is under way. The key changes when the page should."""
    pending = document.analyses.filter(state__in=UNDER_WAY, for_comparison=False)
    if (analysis := pending.order_by("pk").last()) is None:
        return None
    if analysis.state == State.RUNNING:
        stage, problem = _("Reading the text and judging each clause…"), worker_problem()
    elif analysis.due_at is None:
        stage, problem = _("Fetching the page…"), worker_problem(Download.queue)
    else:
        stage, problem = _("Waiting for its turn…"), worker_problem()
    # Most documents take about a second, so the page asks often at first.
    eager = timezone.now() - analysis.created_at < timedelta(seconds=5)
    told = {"stage": stage, "problem": problem, "interval": "100ms" if eager else "700ms"}
    return told | {"key": str(zlib.crc32(repr(told).encode()))}
