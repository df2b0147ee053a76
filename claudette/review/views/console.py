"""The console for the queue and for disagreements, and what it shares with a whole document's."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import wraps
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from claudette.accounts.access import MemberRequest, requires, scoped
from claudette.accounts.models import Role
from claudette.documents.views.guard import numbers_in, refusal, show
from claudette.review.answers import MARKS, Answer, AnswerError, AnswerTerms, mark, merge
from claudette.review.card import ClauseCard
from claudette.review.judging import judge, undo, voices_on
from claudette.review.leasing import next_dispute, next_in_queue, refill_now, return_to, skips
from claudette.review.models import Item, Judgement
from claudette.review.refilling import is_stale

Kind, Source = Judgement.Kind, Judgement.Source
UNDO_WITHIN = timedelta(days=1)


def explains_refusals(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def explained(*args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(*args, **kwargs)
        except AnswerError as error:
            return refusal(error)
        except Item.DoesNotExist:
            return refusal(_("The clause changed just as you answered. Please answer again."))

    return explained


def read_form(
    data: QueryDict, terms: AnswerTerms, sides: Sequence[Judgement] = ()
) -> tuple[UUID, Answer | None]:
    """Its token, and no answer for a skip. `sides` are judgements that the person may simply agree with."""
    action, choices = data.get("action"), {f"side-{side.pk}": side.said for side in sides} | {"skip": None}
    try:
        token = UUID(data.get("token", ""))
    except ValueError:
        raise AnswerError(_("The form is incomplete. Reload the page.")) from None
    if action in choices:
        return token, choices[action]
    if action not in ("accept", "reject"):
        raise AnswerError(_("Choose accept, reject or skip."))
    marks = {}
    for category in data.getlist("category") if action == "accept" else ():
        if (decision := data.get(f"level-{category}", "")) not in MARKS:
            raise AnswerError(_("Choose a level for each category that is ticked."))
        marks[category] = mark(decision, data.getlist(f"rationale-{category}"))
    if not (covered := terms.categories.keys() & data.get("covered", "").split()):
        raise AnswerError(_("The form is incomplete. Reload the page."))
    terms.check(answer := Answer.complete(marks, covered))
    return token, answer


def own_steps(request: MemberRequest, source: str) -> QuerySet[Judgement]:
    """The person's recent steps, the latest first."""
    steps = Judgement.objects.filter(workspace=request.workspace, user=request.user, source=source).standing()
    return steps.filter(created_at__gt=timezone.now() - UNDO_WITHIN).order_by("-created_at")


def take_back(request: MemberRequest, steps: QuerySet[Judgement]) -> Judgement | None:
    """Undoes the step that the form names. Naming it, and not "the last", makes a second press harmless."""
    step = steps.filter(pk__in=numbers_in(request.POST, "step")).first()
    if step:
        undo(step, request.user)
    return step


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
    today, steps = AnswerTerms.today(workspace), own_steps(request, source)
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

    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    context = {
        "mode": source,
        "today": today,
        "last": steps.select_related("item").first(),
        "done": steps.exclude(kind=Kind.SKIP).filter(created_at__gte=midnight).count(),
        "undone": undone,
        "lost": lost,
    }
    find_next = next_in_queue if source == Source.QUEUE else next_dispute
    if item := return_to(undone.item, user) if undone else find_next(workspace, user):
        voices = voices_on(item) if source == Source.DISPUTES else []
        start = [each.said for each in ([undone] if undone and undone.answer else voices) if each.said]
        card = ClauseCard(item, today.about(item.document), merge(start) if start else None)
        context |= {"card": card, "voices": voices}
    else:
        context["skipped"] = skips(workspace, user, source).count()
        context["has_documents"] = workspace.documents.filter(clause_count__gt=0).exists()
    return show(request, "review/console.html", "review/card.html", context)


def _save(request: MemberRequest, source: str, today: AnswerTerms) -> bool:
    """False if the clause is gone."""
    items = scoped(request.workspace, Item).select_related("document__current__configuration")
    if not (item := items.filter(pk__in=numbers_in(request.POST, "item")).first()):
        return False
    ruling = source == Source.DISPUTES
    token, answer = read_form(request.POST, today.about(item.document), voices_on(item) if ruling else [])
    blind = not item.seen_by.filter(pk=request.user.pk).exists()
    kind = Kind.SKIP if not answer else Kind.RULING if ruling else Kind.OPINION if blind else Kind.REVISION
    judge(item, request.user, answer, kind, source, token)
    return True
