"""Confirmed clauses that fit no rationale, in groups that could each start one."""

import hashlib
from collections import defaultdict

import numpy as np

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.documents.analyzers import analyzer_for
from claudette.documents.cache import ClauseCache
from claudette.documents.configuration import current_draft
from claudette.knowledge.models import Grouping
from claudette.leases.models import JobFailedError, State
from claudette.review.models import Item
from claudette.review.settled import settled_judgements
from memnet.encoders import ModelError
from memnet.model_file import SHIPPED

MAX_CLAUSES = 500  # the newest
MAX_DISTANCE = 0.45  # the mean cosine distance between two groups that are joined


def current_grouping(workspace: Workspace) -> Grouping | None:
    """Queues one if the clauses or the rationales have changed since the last."""
    settled = [each for each in settled_judgements(workspace) if each.item.language in SHIPPED]
    clauses = [(each.item.pk, category) for each in settled for category in each.unexplained][-MAX_CLAUSES:]
    if not clauses:
        return None
    digest = hashlib.sha256(ascii((clauses, current_draft(workspace).rationales)).encode()).hexdigest()
    known = scoped(workspace, Grouping).filter(digest=digest).last()
    if known and known.state == State.FAILED:
        Grouping.objects.filter(pk=known.pk).delete()  # shown once; the next visit tries again
    return known or Grouping.objects.create(workspace=workspace, digest=digest, clauses=clauses)


def group_clauses(job: Grouping) -> None:
    draft = current_draft(job.workspace)
    analyzer = analyzer_for(job.workspace, draft, ClauseCache(job.workspace_id))
    written_here = {rationale.id for rationale in analyzer.memory.taught}
    items = scoped(job.workspace, Item).in_bulk([pk for pk, _ in job.clauses])
    kinds = defaultdict(list)
    for pk, category in job.clauses:
        if pk in items:
            kinds[category, SHIPPED[items[pk].language]].append(items[pk])
    groups = []
    for (category, _), members in kinds.items():
        texts, language = [item.passage().whole for item in members], members[0].language
        try:
            vectors, judged = analyzer.embed(texts, language), analyzer.judge(texts, language)
        except ModelError as error:
            raise JobFailedError(str(error)) from error
        # A rationale that has been written since may fit some of them.
        found = ([f for f in c.weighed if f.category == category] for c in judged)
        matched = [{match.id for finding in own for match in finding.rationales} for own in found]
        rows = np.flatnonzero([not ids & written_here for ids in matched])
        groups += [(category, [members[row].pk for row in rows[group]]) for group in cluster(vectors[rows])]
    job.write(groups=sorted(groups, key=lambda group: -len(group[1])))


def cluster(vectors: np.ndarray) -> list[np.ndarray]:
    """Groups of rows, each with its most typical row first."""
    from scipy.cluster.hierarchy import fclusterdata

    if len(vectors) < 2:
        return list(np.arange(len(vectors))[:, None])
    labels = fclusterdata(vectors, MAX_DISTANCE, "distance", "cosine", method="average")
    groups = (np.flatnonzero(labels == label) for label in np.unique(labels))
    return [rows[np.argsort(-vectors[rows] @ vectors[rows].mean(0))] for rows in groups]


def groups_of(job: Grouping) -> list[tuple[str, list[Item]]]:
    """Each with its category, and without the clauses that were deleted since."""
    items = scoped(job.workspace, Item).in_bulk([pk for _, ids in job.groups for pk in ids])
    groups = [(category, [items[pk] for pk in ids if pk in items]) for category, ids in job.groups]
    return [(category, members) for category, members in groups if members]
