"""The texts that a run learns from and is tested on, as the model reads them."""

import re
from dataclasses import dataclass

import msgspec
from django.db.models import Q, QuerySet

from claudette.accounts.access import scoped
from claudette.analysis.passages import passage_of
from claudette.documents.models import IndexedClause
from claudette.documents.reports import readable
from claudette.learning.models import TrainingRun
from claudette.learning.snapshots import JudgedClause
from claudette.review.models import Item
from memnet import tuning
from memnet.passage import Passage

DOCUMENTS = 100  # the newest, which unjudged clauses are drawn from
ANCHORS = 700  # of the clauses on which the model saw something, and as many of the rest
WITNESSES = 1_000


@dataclass
class Material:
    lessons: list[tuning.Lesson]
    held_out: list[tuning.Lesson]
    anchors: list[Passage]  # unjudged clauses on which the model must keep its opinion
    witnesses: list[Passage]  # others, which show whether it did


def gather(run: TrainingRun) -> Material:
    """Judgements whose documents were deleted since the snapshot are gone from it too."""

    # Contracts copy each other. A text serves once, so that nothing is tested on a twin of what was learnt.
    seen: set[str] = set()

    def is_new(passage: Passage) -> bool:
        letters = re.sub(r"\W", "", passage.whole.casefold())
        new = bool(letters) and letters not in seen
        seen.add(letters)
        return new

    def unjudged(clauses: QuerySet[IndexedClause], count: int) -> list[Passage]:
        passages = (passage_of(clause.text, clause.lead_in) for clause in clauses[: 3 * count])
        return list(filter(is_new, passages))[:count]

    snapshot = msgspec.convert(run.snapshot, list[JudgedClause])
    items = scoped(run.workspace, Item).in_bulk([lesson.item for lesson in snapshot])
    judged: dict[bool, list[tuning.Lesson]] = {True: [], False: []}
    for lesson in sorted(snapshot, key=lambda lesson: lesson.held_out)[::-1]:  # held-out, then newest, first
        if (item := items.get(lesson.item)) and is_new(passage := item.passage()):
            judged[lesson.held_out].append(tuning.Lesson(passage, lesson.labels, lesson.rationales))

    languages = run.languages
    newest = readable(run.workspace).filter(language__in=languages).order_by("-created_at")[:DOCUMENTS]
    clauses = scoped(run.workspace, IndexedClause).filter(document__in=list(newest), language__in=languages)
    shuffled = clauses.filter(heading=False).order_by("text_hash")
    for_witness, suspect = Q(text_hash__lt="5"), Q(level__gt=0) | Q(near_miss_score__gt=0)
    witnesses, others = unjudged(shuffled.filter(for_witness), WITNESSES), shuffled.exclude(for_witness)
    anchors = unjudged(others.filter(suspect), ANCHORS) + unjudged(others.exclude(suspect), ANCHORS)
    return Material(judged[False], judged[True], anchors, witnesses)
