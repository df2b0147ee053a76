"""Fills the queue with the selection's picks and the audit's draws, each with the reason it is there."""

import random
from collections.abc import Iterable, Sequence
from datetime import timedelta
from secrets import token_hex

import numpy as np
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from claudette.accounts.access import scoped
from claudette.accounts.models import Role, Workspace
from claudette.documents.configuration import current_draft
from claudette.documents.models import Analysis, IndexedClause, IndexedFinding
from claudette.documents.reports import locked
from claudette.leases.models import UNDER_WAY
from claudette.review.likeness import stack
from claudette.review.models import Item, Judgement, Plan, Refill, Twin
from claudette.review.selection import AT_RANDOM, BATCH, NEAR_MISS_SHARE, SHORTLIST, select
from claudette.review.settled import count_confirmed, settled_items

REMEMBERED = 10_000  # how many of the latest items a candidate is compared with
PAUSE = timedelta(seconds=10)  # between refills, which matters once there is nothing left to find
COPIES = 5  # rows read for each one wanted, since boilerplate repeats


def refill_soon(workspace: Workspace) -> None:
    jobs = scoped(workspace, Refill)
    live = Q(state__in=UNDER_WAY) | Q(created_at__gt=timezone.now() - PAUSE)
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
    unseen = unseen_picks(workspace)
    outgoing = list(unseen.values_list("pk", flat=True))
    categories = list(current_draft(workspace).categories())
    clauses = _shortlist(plan, categories, outgoing)
    offered = [Item.of(clause) for clause in clauses]
    scores, flagged = _scores_of(clauses, categories)
    kept = scoped(workspace, Item).exclude(pk__in=outgoing)
    seen = dict(kept.order_by("-pk").values_list("pk", "sketch")[:REMEMBERED])
    sketches = stack([item.sketch for item in offered])
    counts = count_confirmed(settled_items(workspace).order_by("-decided_at")[:REMEMBERED])
    confirmed = np.array([counts[category] for category in categories])
    chosen = select(scores, sketches, stack([*seen.values()]), confirmed, flagged=flagged)

    picked = [offered[pick.row] for pick in chosen.picks]
    for pick, item in zip(chosen.picks, picked, strict=True):
        item.why = {"novel": pick.novel, "rare": pick.rare}
        if pick.category is not None:
            item.why["category"], at = categories[pick.category], (pick.row, pick.category)
            item.why |= {"percent": round(100 * scores[at]), "flagged": bool(flagged[at])}
    queue = list(picked)
    for clause in _audit_draw(plan, _audits_owed(plan, kept, len(picked))):
        drawn = Item.of(clause)
        drawn.audit = True
        queue.insert(random.randint(0, len(queue)), drawn)

    with locked(workspace):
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


def unseen_picks(workspace: Workspace) -> QuerySet[Item]:
    touched = Exists(Judgement.objects.filter(item=OuterRef("pk")))
    return scoped(workspace, Item).filter(~touched, waiting=True, audit=False, urgency=0, leased_to=None)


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
        row = item.stored()
        saved[item.text_hash] = row.pk
        if row.text_hash != item.text_hash:  # its document has the same words under another number
            _twin(item, row.pk).save()
    return saved


def _twin(item: Item, original: int) -> Twin:
    place = {"workspace_id": item.workspace_id, "document_id": item.document_id}
    return Twin(item_id=original, text_hash=item.text_hash, **place)


def _audit_bound(plan: Plan) -> str:
    """Hashes are uniform, so those below a bound are a random share that no model has had a say in."""
    return f"{plan.audit_percent * 16**8 // 100:08x}"


def _audit_draw(plan: Plan, count: int) -> list[IndexedClause]:
    drawable = _unasked(plan.workspace).filter(text_hash__lt=_audit_bound(plan)).order_by("text_hash")
    drawn: list[IndexedClause] = []
    while len(drawn) < count:
        rest = drawable.filter(text_hash__gt=drawn[-1].text_hash) if drawn else drawable
        if not (more := _distinct(rest[: count * COPIES])):
            break
        drawn += more
    return drawn[:count]


def _shortlist(plan: Plan, categories: Sequence[str], outgoing: Sequence[int]) -> list[IndexedClause]:
    """`outgoing` are items about to leave the queue, whose clauses may be chosen again."""
    pool = _unasked(plan.workspace, outgoing).filter(text_hash__gte=_audit_bound(plan))
    found: list[IndexedClause] = []
    for category in categories:
        flagged = pool.filter(
            findings__workspace=plan.workspace, findings__category=category, findings__level__gt=0
        )
        found += [*flagged.order_by("findings__score")[:SHORTLIST]]
        missed = pool.filter(near_miss_score__gt=0, near_miss_category=category)
        found += [*missed.order_by("-near_miss_score")[: round(SHORTLIST * NEAR_MISS_SHARE)]]
    start, by_hash = token_hex(4), pool.order_by("text_hash")
    some = [*by_hash.filter(text_hash__gte=start)[:AT_RANDOM]]
    some += by_hash.filter(text_hash__lt=start)[: AT_RANDOM - len(some)]
    return _distinct([*found, *some])


def _scores_of(clauses: Sequence[IndexedClause], categories: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Their scores in each category, and which of those are flags."""
    rows = {clause.pk: row for row, clause in enumerate(clauses)}
    columns = {category: column for column, category in enumerate(categories)}
    flags = IndexedFinding.objects.filter(clause__in=rows, level__gt=0).values_list(
        "clause", "category", "score"
    )
    near_misses = [(clause.pk, clause.near_miss_category, clause.near_miss_score) for clause in clauses]
    scores, flagged = np.zeros((len(rows), len(columns))), np.zeros((len(rows), len(columns)), bool)
    for is_flag, found in enumerate((near_misses, flags)):
        for pk, category, score in found:
            if category in columns:
                at = rows[pk], columns[category]
                scores[at], flagged[at] = score, is_flag
    return scores, flagged


def _unasked(workspace: Workspace, outgoing: Sequence[int] = ()) -> QuerySet[IndexedClause]:
    same = {"workspace": workspace, "text_hash": OuterRef("text_hash")}
    items = Item.objects.filter(**same).exclude(pk__in=outgoing)
    twins = Twin.objects.filter(**same).exclude(item__in=outgoing)
    return scoped(workspace, IndexedClause).filter(~Exists(items), ~Exists(twins), heading=False)


def _distinct(clauses: Iterable[IndexedClause]) -> list[IndexedClause]:
    return list({clause.text_hash: clause for clause in clauses}.values())
