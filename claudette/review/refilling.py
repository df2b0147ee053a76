"""Fills the queue with the selection's picks and the audit's draws, each with the reason it is there."""

import random
from datetime import timedelta

import numpy as np
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from claudette.accounts.access import scoped
from claudette.accounts.models import Role, Workspace
from claudette.documents.configuration import current_draft
from claudette.documents.models import Analysis
from claudette.leases.models import State
from claudette.review.candidates import audit_draw, scores_of, shortlist
from claudette.review.items import item_of, stored
from claudette.review.likeness import stack
from claudette.review.models import Item, Judgement, Plan, Refill, Twin
from claudette.review.selection import BATCH, THRESHOLD, Pick, select
from claudette.review.settled import count_confirmed, settled_items
from rationales import category_named

REMEMBERED = 10_000  # how many of the latest items a candidate is compared with
PAUSE = timedelta(seconds=10)  # between refills, which matters once there is nothing left to find
CONFIDENT = 0.75
AUDIT_REASON = "Drawn at random for the audit set, which measures the model and is never trained on."


def refill_soon(workspace: Workspace) -> None:
    jobs = scoped(workspace, Refill)
    live = Q(state__in=[State.QUEUED, State.RUNNING]) | Q(created_at__gt=timezone.now() - PAUSE)
    if not jobs.filter(live).exists():
        jobs.exclude(live).delete()
        Refill.objects.create(workspace=workspace)


def run(job: Refill) -> None:
    refill(job.workspace)


def is_stale(workspace: Workspace) -> bool:
    """Whether there are documents or scores that the queue was not chosen from."""
    chosen_at = Plan.of(workspace).chosen_at
    return not chosen_at or scoped(workspace, Analysis).filter(finished_at__gt=chosen_at).exists()


def refill(workspace: Workspace) -> None:
    """Earlier picks that nobody has seen yet compete again, since more is known now."""
    plan, started = Plan.of(workspace), timezone.now()
    unseen = _unseen_picks(workspace)
    outgoing = list(unseen.values_list("pk", flat=True))
    categories = list(current_draft(workspace).categories())
    clauses = shortlist(plan, categories, outgoing)
    offered, scores = [item_of(clause) for clause in clauses], scores_of(clauses, categories)
    kept = scoped(workspace, Item).exclude(pk__in=outgoing)
    seen = dict(kept.order_by("-pk").values_list("pk", "sketch")[:REMEMBERED])
    sketches = stack([item.sketch for item in offered])
    chosen = select(scores, sketches, stack([*seen.values()]), _confirmed(workspace, categories))

    picked = [offered[pick.row] for pick in chosen.picks]
    for pick, item in zip(chosen.picks, picked, strict=True):
        item.reason = _reason(pick, scores, categories)
    queue = list(picked)
    for clause in audit_draw(plan, _audits_owed(plan, kept, len(picked))):
        drawn = item_of(clause)
        drawn.audit, drawn.reason = True, AUDIT_REASON
        queue.insert(random.randint(0, len(queue)), drawn)

    with transaction.atomic():
        # Refills take turns on the plan's row.
        Plan.objects.update_or_create(workspace=workspace, defaults={"chosen_at": started})
        Item.objects.filter(pk__in=[*unseen.select_for_update().values_list("pk", flat=True)]).delete()
        saved = _enqueue(plan, queue)
        originals = [*seen, *(saved[item.text_hash] for item in picked)]
        twins = [(offered[row], originals[number]) for row, number in chosen.twins.items()]
        Twin.objects.bulk_create(_twin(item, original) for item, original in twins)


def opinions_wanted(plan: Plan, item: Item, reviewers: int) -> int:
    return 2 if reviewers > 1 and int(item.key, 16) % 100 < plan.double_percent else 1


def count_reviewers(workspace: Workspace) -> int:
    return workspace.memberships.filter(role__gte=Role.ANNOTATOR).count()


def _unseen_picks(workspace: Workspace) -> QuerySet[Item]:
    touched = Exists(Judgement.objects.filter(item=OuterRef("pk")))
    return scoped(workspace, Item).filter(~touched, waiting=True, audit=False, urgency=0, leased_to=None)


def _confirmed(workspace: Workspace, categories: list[str]) -> np.ndarray:
    counts = count_confirmed(settled_items(workspace).order_by("-decided_at")[:REMEMBERED])
    return np.array([counts[category] for category in categories])


def _audits_owed(plan: Plan, kept: QuerySet[Item], picks: int) -> int:
    if not picks:
        return BATCH
    queued = kept.filter(opinions_wanted__gt=0).aggregate(all=Count("pk"), audits=Count("pk", Q(audit=True)))
    others = queued["all"] - queued["audits"] + picks
    return min(BATCH, round(others * plan.audit_percent / (100 - plan.audit_percent)) - queued["audits"])


def _enqueue(plan: Plan, queue: list[Item]) -> dict[str, int]:
    """Returns the saved items' ids by text hash."""
    reviewers, saved = count_reviewers(plan.workspace), {}
    for item in queue:
        item.waiting, item.opinions_wanted = True, opinions_wanted(plan, item, reviewers)
        row = stored(item)
        saved[item.text_hash] = row.pk
        if row.text_hash != item.text_hash:  # its document has the same words under another number
            _twin(item, row.pk).save()
    return saved


def _twin(item: Item, original: int) -> Twin:
    place = {"workspace_id": item.workspace_id, "document_id": item.document_id}
    return Twin(item_id=original, text_hash=item.text_hash, **place)


def _reason(pick: Pick, scores: np.ndarray, categories: list[str]) -> str:
    novel = " It is unlike anything judged so far." if pick.novel else ""
    if pick.category is None:
        return f"The model saw nothing here, and may have missed something.{novel}"
    name, score = category_named(categories[pick.category]).name.lower(), scores[pick.row, pick.category]
    if score < THRESHOLD:
        doubt = f"The model nearly flagged this as {name} ({score:.0%})."
    elif score < CONFIDENT:
        doubt = f"The model is unsure that this is {name} ({score:.0%})."
    else:
        doubt = f"The model flagged this as {name} ({score:.0%}), and nobody has checked."
    return doubt + (" That category has few confirmed examples." if pick.rare else "") + novel
