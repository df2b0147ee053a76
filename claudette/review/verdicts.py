"""Puts people's verdicts into a report. They are found by a clause's words, never by its place."""

from collections.abc import Callable, Sequence
from functools import cache

from django.db.models import Q
from django.utils import timezone

from claudette.analysis.report import Clause, Finding, RationaleMatch, Report, Verdict
from claudette.documents.models import Document
from claudette.review.answers import Answer, Label
from claudette.review.items import bare, keys_of
from claudette.review.models import Item
from claudette.review.vocabulary import Vocabulary
from rationales import Rationale

KEYS_PER_QUERY = 900
SHORTEST_PIECE = 20  # characters; a shorter one may be inside a clause by chance
NO_RATIONALE = RationaleMatch(
    "none", "A reviewer found this unfair on a ground that no rationale states.", 1, []
)


def judged_items(document: Document, keys: Sequence[str]) -> dict[str, Item]:
    """By key: the document's own, or else the latest with the same words elsewhere in the workspace."""
    decided = Item.objects.filter(workspace=document.workspace_id, decided_at__isnull=False).defer("sketch")
    found: dict[str, Item] = {}
    for first in range(0, len(keys), KEYS_PER_QUERY):
        same = decided.filter(key__in=keys[first : first + KEYS_PER_QUERY]).order_by("decided_at")
        found |= {item.key: item for item in same}
    own = Item.objects.filter(Q(decided_at__isnull=False) | Q(disputed=True), document=document)
    return found | {item.key: item for item in own.defer("sketch")}


def add_verdicts(document: Document, report: Report) -> None:
    if Item.objects.filter(workspace=document.workspace_id, decided_at__isnull=False).exists():
        keys = keys_of(report)
        apply_verdicts(document, report, keys, judged_items(document, keys))


def apply_verdicts(document: Document, report: Report, keys: Sequence[str], items: dict[str, Item]) -> None:
    memory = cache(lambda: Vocabulary.today(document.workspace).about(document).memory)
    judged = [
        (clause, items[key], Answer.load(items[key].verdict))
        for clause, key in zip(report.clauses, keys, strict=True)
        if key in items and items[key].verdict
    ]
    if strays := [items[key] for key in sorted(items.keys() - set(keys)) if items[key].verdict]:
        others = [clause for clause, key in zip(report.clauses, keys, strict=True) if key not in items]
        judged += _split_otherwise(strays, others)
    for clause, item, answer in judged:
        _apply(clause, item, answer, memory)


def _apply(clause: Clause, item: Item, answer: Answer, memory: Callable[[], dict[str, Rationale]]) -> None:
    by, day = item.decided_by, str(timezone.localdate(item.decided_at))
    flagged = {finding.category: finding for finding in clause.findings}
    for category in flagged.keys() & answer.fair:
        flagged[category].verdict = flagged[category].verdict or Verdict("rejected", by, day)
    for category, label in sorted(answer.unfair.items()):
        reasons = _reasons(label, memory())
        chosen = [f"{each.id}: {each.text}" for each in reasons]
        if category in flagged:
            flagged[category].verdict = Verdict("confirmed", by, day, label.level, chosen)
        else:
            verdict = Verdict("added", by, day, label.level, chosen)
            clause.findings.append(
                Finding(category, label.level, 1, reasons or [NO_RATIONALE], verdict=verdict)
            )
            clause.near_misses = [each for each in clause.near_misses if each.category != category]


def _split_otherwise(strays: list[Item], clauses: list[Clause]) -> list[tuple[Clause, Item, Answer]]:
    """For judged words that are no longer one clause, because another splitter has read the document."""
    texts = [(clause, bare(clause.text)) for clause in clauses]
    judged = []
    for item in strays:
        words, answer = bare(item.text), Answer.load(item.verdict)
        # What is unfair makes a longer clause unfair; what is fair makes each of its pieces fair.
        wholes = [clause for clause, text in texts if len(words) >= SHORTEST_PIECE and words in text]
        judged += [(clause, item, Answer(answer.unfair)) for clause in wholes]
        pieces = [clause for clause, text in texts if len(text) >= SHORTEST_PIECE and text in words]
        judged += [(clause, item, Answer(fair=answer.fair)) for clause in pieces]
        for category, label in answer.unfair.items():
            flagged = [each for each in pieces if any(found.category == category for found in each.findings)]
            longest = sorted(pieces, key=lambda each: len(each.text))[-1:]
            judged += [(clause, item, Answer({category: label})) for clause in flagged or longest]
    return judged


def _reasons(label: Label, memory: dict[str, Rationale]) -> list[RationaleMatch]:
    known = [memory[key] for key in label.rationales if key in memory]
    return [RationaleMatch(each.id, each.text, 1, [], [*each.legal_basis]) for each in known]
