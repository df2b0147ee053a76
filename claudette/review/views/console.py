"""The console for the queue and for disagreements, and what it shares with a whole document's."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import wraps
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils import timezone

from claudette.accounts.access import MemberRequest, requires, scoped
from claudette.accounts.models import Role
from claudette.review.answers import Answer, AnswerError, merge
from claudette.review.card import Card
from claudette.review.forms import number_in, read_step
from claudette.review.judging import judge, log_of, undo, voices_in
from claudette.review.leasing import next_dispute, next_in_queue, refill_now, return_to, skips
from claudette.review.models import Item, Judgement
from claudette.review.refilling import is_stale
from claudette.review.vocabulary import Vocabulary

Kind, Source = Judgement.Kind, Judgement.Source
UNDO_WITHIN = timedelta(days=1)


def explains_refusals(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def explained(*args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(*args, **kwargs)
        except AnswerError as error:
            refusal = str(error)
        except Item.DoesNotExist:
            refusal = "The clause changed just as you answered. Please answer again."
        return HttpResponseBadRequest(refusal, content_type="text/plain; charset=utf-8")

    return explained


def own_steps(request: MemberRequest, source: str) -> QuerySet[Judgement]:
    """The person's recent steps, the latest first."""
    steps = Judgement.objects.filter(workspace=request.workspace, user=request.user, source=source).standing()
    return steps.filter(created_at__gt=timezone.now() - UNDO_WITHIN).order_by("-created_at")


def take_back(request: MemberRequest, steps: QuerySet[Judgement]) -> Judgement | None:
    """Undoes the step that the form names. Naming it, and not "the last", makes a second press harmless."""
    step = steps.filter(pk=number_in(request.POST, "step")).first()
    if step:
        undo(step, request.user)
    return step


def show(request: MemberRequest, page: str, context: dict[str, Any]) -> HttpResponse:
    return render(request, "review/card.html" if request.htmx else page, context)


@requires(Role.ANNOTATOR)
@explains_refusals
def queue(request: MemberRequest) -> HttpResponse:
    if request.method == "GET" and is_stale(request.workspace):
        refill_now(request.workspace)
    return _work(request, Source.QUEUE)


@requires(Role.EXPERT)
@explains_refusals
def disputes(request: MemberRequest) -> HttpResponse:
    return _work(request, Source.DISPUTES)


def _work(request: MemberRequest, source: str) -> HttpResponse:
    workspace, user, action = request.workspace, request.user, request.POST.get("action")
    today, steps = Vocabulary.today(workspace), own_steps(request, source)
    undone, lost = None, False
    if action == "undo":
        undone = take_back(request, steps)
    elif action == "unskip":
        for skip in skips(workspace, user, source).select_related("item"):
            undo(skip, user)
    elif request.method == "POST":
        lost = not _save(request, source, today)
    if request.method == "POST" and not request.htmx:
        return redirect(request.path)

    context = {
        "mode": source,
        "today": today,
        "last": steps.select_related("item").first(),
        "done": steps.exclude(kind=Kind.SKIP).filter(created_at__gte=_midnight()).count(),
        "undone": undone,
        "lost": lost,
    }
    find_next = next_in_queue if source == Source.QUEUE else next_dispute
    if item := return_to(undone.item, user) if undone else find_next(workspace, user):
        voices = voices_in(log_of(item)) if source == Source.DISPUTES else []
        start = [Answer.load(each.answer) for each in ([undone] if undone and undone.answer else voices)]
        card = Card(item, today.about(item.document), merge(start) if start else None)
        context |= {"card": card, "voices": voices}
    else:
        context["skipped"] = skips(workspace, user, source).count()
        context["has_documents"] = workspace.documents.filter(clause_count__gt=0).exists()
    return show(request, "review/console.html", context)


def _save(request: MemberRequest, source: str, today: Vocabulary) -> bool:
    """False if the clause is gone."""
    items = scoped(request.workspace, Item).select_related("document__current__configuration")
    if not (item := items.filter(pk=number_in(request.POST, "item")).first()):
        return False
    kind, sides = (Kind.RULING, log_of(item)) if source == Source.DISPUTES else (Kind.OPINION, [])
    step = read_step(request.POST, today.about(item.document), sides)
    judge(item, request.user, step.answer, kind if step.answer else Kind.SKIP, source, token=step.token)
    return True


def _midnight() -> datetime:
    return timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
