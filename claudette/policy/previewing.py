"""Which stored clauses some rules would change."""

import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from claudette.accounts.access import scoped
from claudette.analysis.report import Report
from claudette.analysis.rules import RuleError, RuleSet, levels_in
from claudette.documents.configuration import current_draft
from claudette.documents.models import Clause, Document, StoredReport
from claudette.leases.models import JobFailedError
from claudette.policy.models import Preview
from rationales import category_named
from rationales.rules.formulas import FAIR

MAX_DOCUMENTS = 1_000
MAX_SECONDS = 8  # other people's documents wait in the same queue
MAX_SHOWN = 100


def try_rules(preview: Preview) -> None:
    """Tries the newest documents first. Their stored scores are enough, so nothing is scored again."""
    from claudette.analysis import Analyzer

    try:
        rules = RuleSet.parse(preview.text, current_draft(preview.workspace).rationales)
    except RuleError as error:
        raise JobFailedError(str(error)) from None
    embed, deadline = Analyzer().embed, time.monotonic() + MAX_SECONDS
    newest = analysed(preview).order_by("-created_at").values_list("pk", "current")[:MAX_DOCUMENTS]
    tried, totals = 0, Counter[str]()
    shown: list[dict[str, Any]] = []
    for document, analysis in list(newest):
        if time.monotonic() > deadline:
            break
        if stored := StoredReport.objects.filter(pk=analysis).first():
            report = stored.report()
            before = levels_in(report)
            rules.apply(report, embed)
            changes = list(_changes(report, before))
            tried += 1
            totals.update(change["kind"] for change in changes)
            shown += [change | {"document": str(document)} for change in changes[: MAX_SHOWN - len(shown)]]
    with preview.finishing(documents_tried=tried, totals=totals, changes=shown):
        pass


def analysed(preview: Preview) -> QuerySet[Document]:
    return scoped(preview.workspace, Document).filter(
        status__in=[Document.Status.ANALYZED, Document.Status.PARTIAL]
    )


def changed_clauses(preview: Preview) -> list[dict[str, Any]]:
    """The preview's changes, each with its clause. Those of documents deleted since are left out."""
    documents, positions = ({change[key] for change in preview.changes} for key in ("document", "position"))
    rows = scoped(preview.workspace, Clause).filter(document__in=documents, position__in=positions)
    clauses = {
        (str(clause.document.pk), clause.position): clause for clause in rows.select_related("document")
    }
    return [
        change | {"clause": clause, "category": category_named(change["category"]).name}
        for change in preview.changes
        if (clause := clauses.get((change["document"], change["position"])))
    ]


def _changes(report: Report, before: dict[tuple[int, str], int]) -> Iterator[dict[str, Any]]:
    after = levels_in(report)
    for position, category in sorted(before.keys() | after.keys()):
        old, new = (levels.get((position, category), FAIR) for levels in (before, after))
        if old != new:
            clause = report.clauses[position]
            rules = [
                rule
                for f in (*clause.findings, *clause.removed)
                if f.category == category
                for rule in f.rules
            ]
            kind = (
                "added" if old == FAIR else "removed" if new == FAIR else "raised" if new > old else "lowered"
            )
            yield {
                "position": position,
                "category": category,
                "kind": kind,
                "old": old,
                "new": new,
                "rules": rules,
            }
