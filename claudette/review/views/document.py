"""Working through one whole document, and signing it off."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from claudette.accounts.access import MemberRequest
from claudette.accounts.models import Role
from claudette.analysis.report import Clause as ReportClause
from claudette.analysis.report import Report
from claudette.documents.models import Clause, Document
from claudette.documents.reports import load_report
from claudette.documents.views.guard import for_document
from claudette.review.answers import Answer
from claudette.review.card import Card
from claudette.review.forms import number_in, read_step
from claudette.review.items import item_of, keys_of, stored
from claudette.review.judging import judge, log_of, voices_in
from claudette.review.models import Item, Judgement
from claudette.review.signing import review_status, sign_off, unjudged
from claudette.review.verdicts import apply_verdicts, judged_items
from claudette.review.views.console import explains_refusals, own_steps, show, take_back
from claudette.review.vocabulary import Vocabulary


@dataclass(frozen=True)
class Line:
    """A clause in the outline."""

    position: int
    clause: ReportClause
    state: str
    key: str


@for_document(Role.ANNOTATOR)
@explains_refusals
def work_through(request: MemberRequest, document: Document) -> HttpResponse:
    steps = own_steps(request, Judgement.Source.DOCUMENT).filter(item__document=document)
    today = Vocabulary.today(request.workspace)
    vocabulary = today.about(document)
    saved = undone = None
    if request.POST.get("action") == "undo":
        undone = take_back(request, steps)
    elif request.method == "POST":
        saved = _save(request, document, vocabulary)
    if document.current is None or not (report := document.current.stored.report()).clauses:
        return redirect(document)
    keys = keys_of(report)
    items = judged_items(document, keys)
    apply_verdicts(document, report, keys, items)
    lines = [
        Line(n, each, _state(each, items.get(keys[n])), keys[n]) for n, each in enumerate(report.clauses)
    ]
    position = _position(request, lines, saved, undone)
    if request.method == "POST" and not request.htmx:
        return redirect(f"{request.path}?clause={position}")

    judged = items.get(keys[position])
    start = (undone and undone.answer) or (judged and judged.verdict)
    item = item_of(get_object_or_404(Clause, document=document, position=position))
    item.document = document
    changed = keys[saved] if saved is not None else undone and undone.item.key
    context = {
        "mode": "document",
        "today": today,
        "document": document,
        "lines": lines,
        "changed": [line for line in lines if line.key == changed],
        "card": Card(item, vocabulary, Answer.load(start) if start else None),
        "judged": judged,
        "voices": voices_in(log_of(judged)) if judged and judged.disputed else [],
        "last": steps.select_related("item").first(),
        "undone": undone,
        **_standing(document, report),
    }
    return show(request, "review/document.html", context)


@for_document(Role.ANNOTATOR)
@require_POST
def sign(request: MemberRequest, document: Document) -> HttpResponse:
    report = load_report(document)
    if report and report.clauses and sign_off(document, report, request.user):
        messages.success(request, "The document is signed off.")
        return redirect(document)
    messages.error(request, "Every finding needs a verdict before the document can be signed off.")
    return redirect("review:document", document.pk)


def _save(request: MemberRequest, document: Document, vocabulary: Vocabulary) -> int:
    step = read_step(request.POST, vocabulary)
    clause = get_object_or_404(Clause, document=document, position=number_in(request.POST, "clause"))
    if step.answer:
        item = stored(item_of(clause))
        others = Judgement.objects.filter(workspace=request.workspace, item__key=item.key).answered()
        kind = Judgement.Kind.OPINION
        if others.exclude(author=str(request.user)).exists():  # this page has shown what they said
            kind = Judgement.Kind.RULING if request.role >= Role.EXPERT else Judgement.Kind.REVISION
        judge(item, request.user, step.answer, kind, Judgement.Source.DOCUMENT, token=step.token)
    return clause.position


def _state(clause: ReportClause, item: Item | None) -> str:
    if item and item.disputed:
        return "disputed"
    if any(not finding.verdict for finding in clause.findings):
        return "open"
    if any(finding.stands for finding in clause.findings):
        return "unfair"
    return "fair" if item or clause.findings else "plain"


def _position(request: MemberRequest, lines: list[Line], saved: int | None, undone: Judgement | None) -> int:
    still_open = [line.position for line in lines if line.state == "open"]
    if saved is not None:
        if request.POST.get("reading"):  # a clause that the model passed over: stay with the text
            return min(saved + 1, len(lines) - 1)
        return next((position for position in still_open if position > saved), [*still_open, saved][0])
    asked = number_in(request.POST or request.GET, "clause")
    same = [line.position for line in lines if undone and line.key == undone.item.key]
    return [*same, *([asked] if 0 <= asked < len(lines) else []), *still_open, 0][0]


def _standing(document: Document, report: Report) -> dict[str, object]:
    flagged, left = len(report.flagged), len(unjudged(report))
    return {
        "flagged": flagged,
        "finished": flagged - left,
        "left": left,
        "status": review_status(document, report),
    }
