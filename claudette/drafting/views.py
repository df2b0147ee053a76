"""The drafting page, and what it asks for."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from claudette.accounts.access import MemberRequest, Method, View
from claudette.accounts.audit import record
from claudette.accounts.models import Role
from claudette.analysis.exports.account import in_blocks
from claudette.analysis.exports.fixes import ShownFix
from claudette.documents.models import Document
from claudette.documents.views.guard import for_document, reader_language, telling
from claudette.documents.views.result import account_of
from claudette.drafting import editing
from claudette.drafting.models import IN_USE, ContractDraft, DraftPassage
from claudette.drafting.standing import standing
from claudette.portfolio.downloads import download
from claudette.review.leasing import note_reader

PATIENCE_SECONDS, LOOK_SECONDS = 1.0, 0.01


def for_draft(role: Role, only: Method | None = None) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @for_document(role, only)
        @wraps(view)
        def with_draft(request: MemberRequest, document: Document, **kwargs: Any) -> Any:
            if hasattr(document, "draft"):
                return view(request, document.draft, **kwargs)
            told = _("This document has no draft. A colleague may have discarded it.")
            if _wants_json(request):
                return JsonResponse({"error": told}, status=410)
            messages.info(request, told)
            return redirect(document)

        return with_draft

    return decorate


@for_document(Role.ANNOTATOR, only="POST")
def start(request: MemberRequest, document: Document) -> HttpResponse:
    if not document.readable:
        raise Http404
    return redirect(editing.start(document, request.user))


@for_draft(Role.VIEWER)
def page(request: MemberRequest, draft: ContractDraft) -> HttpResponse:
    _note_use(draft)
    note_reader(request, document=draft.pk)
    if draft.checked and not draft.outcomes:  # the check failed, so it is tried again
        ContractDraft.objects.filter(pk=draft.pk).update(checked=0)
        draft.checked = 0
    report, passages = editing.report_of(draft), list(draft.passages.all())
    account = account_of(draft.document, report)
    cards = []
    for passage in passages:
        suggestion = passage.suggestion(report)
        shown = [account.show(report.clauses[at], [finding])[0] for at, finding in suggestion.findings]
        cards.append((passage, shown, ShownFix(account.fixes, suggestion)))
    context = {
        "document": draft.document,
        "draft": draft,
        "account": account,
        "cards": cards,
        "paragraphs": [
            (block.kind, [words if number is None else passages[number] for words, number in parts])
            for block, parts in in_blocks(report, [(each.start, each.end) for each in passages])
        ],
        "standing": standing(draft, reader_language()),
    }
    return render(request, "drafting/page.html", context)


@for_draft(Role.VIEWER)
def state(request: MemberRequest, draft: ContractDraft) -> HttpResponse:
    _note_use(draft)
    return JsonResponse(standing(draft, reader_language(), _number(request.GET.get("since"))))


@for_draft(Role.ANNOTATOR, only="POST")
def change(request: MemberRequest, draft: ContractDraft, number: int) -> HttpResponse:
    """Saves a passage. The page's script is answered once the change is checked, or a second has passed."""
    action, text, note = (request.POST.get(name, "") for name in ("do", "text", "note"))
    status, error = 200, ""
    try:
        editing.change(draft, number, _number(request.POST.get("seen")), request.user, action, text, note)
    except DraftPassage.DoesNotExist:
        raise Http404 from None
    except ValidationError as refusal:
        status, error = 400, refusal.messages[0]
    except editing.ConflictError:
        status, error = 409, _("A colleague has changed this passage meanwhile. Your change was not saved.")
    if not _wants_json(request):
        if error:
            messages.error(request, error)
        return redirect(f"{draft.get_absolute_url()}#p{number}")
    progress = ContractDraft.objects.filter(pk=draft.pk).values_list("revision", "checked")
    (revision, checked), deadline = progress.get(), time.monotonic() + PATIENCE_SECONDS
    while not error and checked < revision and time.monotonic() < deadline:
        time.sleep(LOOK_SECONDS)
        checked = progress.get()[1]
    draft.refresh_from_db(fields=["revision", "checked", "outcomes"])
    told = standing(draft, reader_language(), _number(request.POST.get("since")))
    return JsonResponse(told | {"error": error}, status=status)


@for_draft(Role.ANNOTATOR, only="POST")
def accept_rest(request: MemberRequest, draft: ContractDraft) -> HttpResponse:
    editing.accept_rest(draft, request.user)
    return redirect(draft)


@for_draft(Role.VIEWER)
def redline(request: MemberRequest, draft: ContractDraft) -> HttpResponse:
    note_reader(request, document=draft.pk)
    return download(
        draft.document, "redline", reader_language(), analysis=draft.analysis, edits=draft.edits()
    )


@for_draft(Role.ANNOTATOR, only="POST")
def finish(request: MemberRequest, draft: ContractDraft) -> HttpResponse:
    with telling(request, ValidationError):
        editing.finish(draft, request.user)
        return redirect("drafting:filed", draft.pk)
    return redirect(draft)


@for_draft(Role.VIEWER)
def filed(request: MemberRequest, draft: ContractDraft) -> HttpResponse:
    """Leads to the comparison, once the new version has been analysed."""
    if draft.filed and draft.filed.status == Document.Status.PENDING:
        if request.htmx:
            return HttpResponse(status=204)
        return render(request, "drafting/filed.html", {"draft": draft})
    onwards = redirect("portfolio:compare", draft.pk, draft.filed_id) if draft.filed else redirect(draft)
    return HttpResponseClientRedirect(onwards["Location"]) if request.htmx else onwards


@for_draft(Role.ANNOTATOR, only="POST")
def discard(request: MemberRequest, draft: ContractDraft) -> HttpResponse:
    document = draft.document
    draft.delete()
    record(request.workspace, request.user, "draft.discarded", document.pk)
    return redirect(document)


def _note_use(draft: ContractDraft) -> None:
    if draft.used_at < timezone.now() - IN_USE / 2:
        ContractDraft.objects.filter(pk=draft.pk).update(used_at=timezone.now())


def _wants_json(request: MemberRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0
