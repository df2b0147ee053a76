"""Finds the few clauses worth offering to the selection, among however many a workspace has."""

from collections.abc import Iterable, Sequence
from secrets import token_hex

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.documents.models import Clause, Finding
from claudette.review.models import Item, Plan, Twin
from claudette.review.selection import AT_RANDOM, SHORTLIST

COPIES = 5  # rows read for each one wanted, since boilerplate repeats


def audit_bound(plan: Plan) -> str:
    """Hashes are uniform, so those below a bound are a random share that no model has had a say in."""
    return f"{plan.audit_percent * 16**8 // 100:08x}"


def audit_draw(plan: Plan, count: int) -> list[Clause]:
    drawable = _unasked(plan.workspace).filter(text_hash__lt=audit_bound(plan)).order_by("text_hash")
    drawn: list[Clause] = []
    while len(drawn) < count:
        rest = drawable.filter(text_hash__gt=drawn[-1].text_hash) if drawn else drawable
        if not (more := _distinct(rest[: count * COPIES])):
            break
        drawn += more
    return drawn[:count]


def shortlist(plan: Plan, categories: Sequence[str], outgoing: Sequence[int]) -> list[Clause]:
    """`outgoing` are items about to leave the queue, whose clauses may be chosen again."""
    pool = _unasked(plan.workspace, outgoing).filter(text_hash__gte=audit_bound(plan))
    found: list[Clause] = []
    for category in categories:
        flagged = pool.filter(findings__workspace=plan.workspace, findings__category=category)
        missed = pool.filter(near_miss_score__gt=0, near_miss_category=category)
        found += [*flagged.order_by("findings__score")[:SHORTLIST]]
        found += [*missed.order_by("-near_miss_score")[:SHORTLIST]]
    start, by_hash = token_hex(4), pool.order_by("text_hash")
    some = [*by_hash.filter(text_hash__gte=start)[:AT_RANDOM]]
    some += by_hash.filter(text_hash__lt=start)[: AT_RANDOM - len(some)]
    return _distinct([*found, *some])


def scores_of(clauses: Sequence[Clause], categories: Sequence[str]) -> np.ndarray:
    rows = {clause.pk: row for row, clause in enumerate(clauses)}
    columns = {category: column for column, category in enumerate(categories)}
    flags = Finding.objects.filter(clause__in=rows).values_list("clause", "category", "score")
    near_misses = [(clause.pk, clause.near_miss_category, clause.near_miss_score) for clause in clauses]
    scores = np.zeros((len(rows), len(columns)))
    for pk, category, score in (*near_misses, *flags):
        if category in columns:
            scores[rows[pk], columns[category]] = score
    return scores


def _unasked(workspace: Workspace, outgoing: Sequence[int] = ()) -> QuerySet[Clause]:
    same = {"workspace": workspace, "text_hash": OuterRef("text_hash")}
    items = Item.objects.filter(**same).exclude(pk__in=outgoing)
    twins = Twin.objects.filter(**same).exclude(item__in=outgoing)
    return scoped(workspace, Clause).filter(~Exists(items), ~Exists(twins), heading=False)


def _distinct(clauses: Iterable[Clause]) -> list[Clause]:
    return list({clause.text_hash: clause for clause in clauses}.values())
