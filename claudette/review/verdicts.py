"""Puts people's verdicts into a report. They are found by a clause's words, never by its place."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from claudette.accounts.models import Workspace
from claudette.analysis.passages import bare, keys_of
from claudette.analysis.report import Clause, Finding, RationaleMatch, Report, SetAside, Verdict
from claudette.documents.bulk import batched
from claudette.documents.configuration import current_draft, draft_of
from claudette.documents.models import Configuration, Document, IndexedClause
from claudette.documents.reports import current_stored, judge_whole, restate
from claudette.review.answers import Answer, Label
from claudette.review.models import Item
from claudette.translation import gettext_noop
from rationales import Rationale

SHORTEST_PIECE = 20  # characters; a shorter one may be inside a clause by chance
NO_RATIONALE = RationaleMatch(
    "none", gettext_noop("A reviewer found this unfair on a ground that no rationale states."), 1, []
)
_NEEDED = ("key", "document", "verdict", "disputed", "ruled", "decided_by", "decided_at", "workspace")
_SPOKEN_OF = Q(decided_at__isnull=False) | Q(disputed=True)


def judged_items(document: Document, keys: Sequence[str]) -> dict[str, Item]:
    """By key: the document's own, or else the workspace's latest ruling, or else its latest verdict."""
    items = _spoken_of(document.workspace_id, keys)
    own = Item.objects.only(*_NEEDED).filter(_SPOKEN_OF, document=document)
    return _speakers(items) | {item.key: item for item in own}


def add_verdicts(document: Document, report: Report) -> None:
    """Marks the findings, and appends those that people added."""
    if not Item.objects.filter(_SPOKEN_OF, workspace=document.workspace_id).exists():
        return
    keys = keys_of(report)
    items = judged_items(document, keys)
    pairs = list(zip(report.clauses, keys, strict=True))
    judged = [
        (clause, items[key], Answer.load(items[key].verdict or {})) for clause, key in pairs if key in items
    ]
    if strays := [items[key] for key in sorted(items.keys() - set(keys)) if items[key].verdict]:
        others = [clause for clause, key in pairs if key not in items]
        judged += _split_otherwise(strays, others)
    rationale = _rationales(document.workspace_id)
    for clause, item, answer in judged:
        _apply(clause, item, answer, partial(rationale, document))


def spread_verdicts(workspace_id: int, clauses: Sequence[tuple[UUID, int, str]], owners: set[UUID]) -> None:
    """Restates these clauses, each a document, a position and a key. `owners` have an item that changed."""
    places: dict[UUID, dict[int, str]] = defaultdict(dict)
    for document_id, position, key in clauses:
        places[document_id][position] = key
    # A verdict on words that are no longer one clause may bear on any other, so its document is done whole.
    placed = IndexedClause.objects.filter(
        workspace=workspace_id, key=OuterRef("key"), document=OuterRef("document")
    )
    strays = Item.objects.filter(~Exists(placed), document__in=owners | places.keys())
    whole = set(strays.values_list("document", flat=True))
    restate(whole, partial(judge_whole, add_verdicts))

    items = _spoken_of(workspace_id, sorted({key for *_, key in clauses}))
    speakers, own = _speakers(items), {(item.document_id, item.key): item for item in items}
    rationale = _rationales(workspace_id)

    def judged(document: Document) -> dict[int, Clause]:
        touched = current_stored(document).clauses(places[document.pk])
        for position, key in places[document.pk].items():
            if item := own.get((document.pk, key)) or speakers.get(key):
                _apply(touched[position], item, Answer.load(item.verdict or {}), partial(rationale, document))
        return touched

    restate(places.keys() - whole, judged)


def _spoken_of(workspace_id: int, keys: Sequence[str]) -> list[Item]:
    items = Item.objects.only(*_NEEDED).filter(workspace=workspace_id)
    found = (item for some in batched(keys) for item in items.filter(key__in=some))
    return [item for item in found if item.decided_at or item.disputed]


def _speakers(items: list[Item]) -> dict[str, Item]:
    decided = (each for each in items if each.decided_at)
    return {item.key: item for item in sorted(decided, key=lambda each: (each.ruled, each.decided_at))}


def _rationales(workspace_id: int) -> Callable[[Document, str], Rationale | None]:
    """Looks one up in the wording that a document's report was made with, or else in today's."""
    then = cache(lambda pk: draft_of(Configuration.objects.get(pk=pk)).memory())
    today = cache(lambda: current_draft(Workspace.objects.get(pk=workspace_id)).memory())

    def rationale(document: Document, key: str) -> Rationale | None:
        pinned = then(document.current.configuration_id) if document.current else {}
        return pinned.get(key) or today().get(key)

    return rationale


def _apply(clause: Clause, item: Item, answer: Answer, rationale: Callable[[str], Rationale | None]) -> None:
    by, day = item.decided_by, str(timezone.localdate(item.decided_at))
    found = {finding.category: finding for finding in (*clause.set_aside, *clause.findings)}
    for finding in clause.findings:  # one that is set aside does not count anyway
        if finding.category in answer.fair:
            finding.verdict = finding.verdict or Verdict("rejected", by, day)
    for category, mark in answer.marks.items():
        known = filter(None, map(rationale, mark.rationales))
        reasons = [RationaleMatch(each.id, each.text, 1, [], [*each.legal_basis]) for each in known]
        level = mark.level if isinstance(mark, Label) else None
        verdict = Verdict("confirmed", by, day, level, [f"{each.id}: {each.text}" for each in reasons])
        if category not in found:
            if not level:
                continue  # there is nothing to set aside
            verdict.decision = "added"
            found[category] = Finding(category, level, 1, reasons or [NO_RATIONALE])
            clause.findings.append(found[category])
        found[category].verdict, because = verdict, found[category].set_aside_because
        if not isinstance(mark, Label):
            verdict.decision = "set_aside"
            same = because and because.reason == mark.reason
            found[category].set_aside_because = because if same else SetAside(mark.reason, [])
    for finding in found.values():
        finding.disputed = item.disputed


def _split_otherwise(strays: list[Item], clauses: list[Clause]) -> list[tuple[Clause, Item, Answer]]:
    """For judged words that are no longer one clause, because another splitter has read the document."""
    texts = [(clause, bare(clause.text)) for clause in clauses]
    judged = []
    for item in strays:
        words, answer = bare(item.text), Answer.load(item.verdict)
        if sum(text == words for _, text in texts) > 1:
            continue  # their lead-ins tell them apart, and it has neither's
        # What is unfair makes a longer clause unfair; what is fair makes each of its pieces fair.
        wholes = [clause for clause, text in texts if len(words) >= SHORTEST_PIECE and words in text]
        judged += [(clause, item, Answer(answer.unfair)) for clause in wholes]
        pieces = [clause for clause, text in texts if len(text) >= SHORTEST_PIECE and text in words]
        judged += [(clause, item, Answer(fair=answer.fair, set_aside=answer.set_aside)) for clause in pieces]
        for category, label in answer.unfair.items():
            flagged = [each for each in pieces if any(found.category == category for found in each.findings)]
            longest = sorted(pieces, key=lambda each: len(each.text))[-1:]
            judged += [(clause, item, Answer({category: label})) for clause in flagged or longest]
    return judged
