"""Working through one whole document, and signing it off."""

from dataclasses import dataclass

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from claudette.accounts.access import MemberRequest
from claudette.accounts.models import Role
from claudette.analysis.passages import keys_of
from claudette.analysis.report import Clause
from claudette.documents.models import Document
from claudette.documents.reports import load_report, lock_workspace
from claudette.documents.views.guard import for_document, numbers_in, show, telling
from claudette.review.answers import Answer, AnswerError, AnswerTerms
from claudette.review.card import ClauseCard
from claudette.review.judging import judge, voices_on
from claudette.review.leasing import note_reader
from claudette.review.models import Item, Judgement
from claudette.review.signing import Signatures
from claudette.review.verdicts import judged_items
from claudette.review.views.console import explains_refusals, own_steps, read_form, take_back


@dataclass(frozen=True)
class OutlineLine:
    """A clause in the outline."""

    position: int
    clause: Clause
    key: str
    judged: Item | None

    @property
    def state(self) -> str:
        if self.judged and self.judged.disputed:
            return "disputed"
        if any(not finding.verdict for finding in self.clause.findings):
            return "open"
        if any(finding.stands for finding in self.clause.findings):
            return "unfair"
        if self.clause.set_aside:
            return "aside"
        return "fair" if self.judged or self.clause.findings else "plain"


@for_document(Role.ANNOTATOR)
@explains_refusals
def work_through(request: MemberRequest, document: Document) -> HttpResponse:
    steps = own_steps(request, Judgement.Source.DOCUMENT).filter(item__document=document)
    today = AnswerTerms.today(request.workspace)
    terms = today.about(document)
    saved = undone = None
    seen = (request.POST or request.GET).get("seen") if request.htmx else None
    if seen and (before := load_report(document)) and seen == Signatures(document, before).seen:
        seen = None  # the page is up to date, and stays so; otherwise it must not pass for it
    if request.POST.get("action") == "undo":
        undone = take_back(request, steps)
    elif request.method == "POST":
        saved = _save(request, document, terms)
    report = load_report(document)
    if report is None or all(clause.heading for clause in report.clauses):
        return redirect(document)
    keys = keys_of(report)
    items = judged_items(document, keys)
    lines = [OutlineLine(n, each, keys[n], items.get(keys[n])) for n, each in enumerate(report.clauses)]
    line = lines[_position(request, lines, saved, undone)]
    if request.method == "POST" and not request.htmx:
        return redirect(f"{request.path}?clause={line.position}")

    note_reader(request, document=document)
    start = (undone and undone.answer) or (line.judged and line.judged.verdict)
    item = Item.of(get_object_or_404(document.clauses, position=line.position))
    item.document = document
    changed = keys[saved] if saved is not None else undone and undone.item.key
    context = {
        "mode": "document",
        "today": today,
        "document": document,
        "lines": lines,
        "changed": [each for each in lines if each.key == changed and not each.clause.heading],
        "card": ClauseCard(item, terms, Answer.load(start) if start else None),
        "judged": line.judged,
        "voices": voices_on(line.judged) if line.state == "disputed" and line.judged else [],
        "last": steps.select_related("item").first(),
        "undone": undone,
        "signatures": Signatures(document, report),
        "seen": seen,
    }
    return show(request, "review/document.html", "review/card.html", context)


@for_document(Role.ANNOTATOR, only="POST")
@transaction.atomic
def sign(request: MemberRequest, document: Document) -> HttpResponse:
    lock_workspace(document.workspace_id)
    if not document.readable or not (report := load_report(document)):
        return redirect(document)
    with telling(request, AnswerError):
        Signatures(document, report).add(request.user, request.POST.get("seen", ""))
        messages.success(request, _("The document is signed off."))
        return redirect(document)
    return redirect("review:document", document.pk)


def _save(request: MemberRequest, document: Document, terms: AnswerTerms) -> int:
    token, answer = read_form(request.POST, terms)
    clause = document.clauses.filter(position__in=numbers_in(request.POST, "clause"), heading=False).first()
    if clause is None or clause.key != request.POST.get("key"):
        raise AnswerError(_("The document has been read again since this page loaded. Reload the page."))
    if answer:
        others = Judgement.objects.filter(workspace=request.workspace, item__key=clause.key).answered()
        kind = Judgement.Kind.OPINION
        if others.exclude(author=str(request.user)).exists():  # this page has shown what they said
            kind = Judgement.Kind.RULING if request.role >= Role.EXPERT else Judgement.Kind.REVISION
        judge(Item.of(clause).stored(), request.user, answer, kind, Judgement.Source.DOCUMENT, token)
    return clause.position


def _position(
    request: MemberRequest, lines: list[OutlineLine], saved: int | None, undone: Judgement | None
) -> int:
    """Of the clause to show next, which is never a heading."""
    offered = [line.position for line in lines if not line.clause.heading]
    still_open = [position for position in offered if lines[position].state == "open"]
    if saved is not None:
        reading = request.POST.get("reading")  # a clause that the model passed over: stay with the text
        later = [position for position in (offered if reading else still_open) if position > saved]
        return [*later, *([] if reading else still_open), saved][0]
    asked = numbers_in(request.POST or request.GET, "clause")
    same = [position for position in offered if undone and lines[position].key == undone.item.key]
    onward = [position for position in offered if asked and position >= asked[-1]]
    return [*same, *onward, *still_open, *offered][0]
