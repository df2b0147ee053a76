"""Which stored clauses would gain or lose a flag."""

import time
from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec
from django.utils import timezone

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.analysis.report import Report
from claudette.documents.analyzers import analyzer_for
from claudette.documents.cache import ClauseCache
from claudette.documents.configuration import Draft, current_draft
from claudette.documents.models import Clause, StoredReport
from claudette.documents.reports import readable
from claudette.knowledge.changes import Change
from claudette.knowledge.editing import draft_after
from claudette.knowledge.models import Trial
from claudette.leases.claims import release
from claudette.leases.models import State
from rationales import category_named

MAX_DOCUMENTS = 100
TURN_SECONDS = 1  # then waiting uploads go first
MAX_SHOWN = 40  # of each kind
KINDS = {
    "gained": "Would gain a flag",
    "lost": "Would lose a flag",
    "level": "Would change level",
    "reason": "Would lead with another rationale",
}


def start_trial(workspace: Workspace, change: Change, by: str) -> Trial:
    after = draft_after(workspace, change)
    stop_trials(workspace, by)
    newest = readable(workspace).order_by("-created_at").values_list("pk", flat=True)[:MAX_DOCUMENTS]
    return Trial.objects.create(
        workspace=workspace,
        started_by=by[:200],
        before=msgspec.to_builtins(current_draft(workspace)),
        after=msgspec.to_builtins(after),
        documents=[str(pk) for pk in newest],
    )


def stop_trials(workspace: Workspace, by: str) -> None:
    pending = scoped(workspace, Trial).filter(started_by=by[:200], state__in=[State.QUEUED, State.RUNNING])
    pending.update(state=State.CANCELLED, finished_at=timezone.now())


def try_change(trial: Trial) -> None:
    """Works for one turn, and queues itself again while documents remain."""
    deadline = time.monotonic() + TURN_SECONDS
    for document in trial.documents[trial.tried :]:
        totals, shown = Counter[str](trial.totals), list(trial.differences)
        for difference in _try_on(document, trial):
            totals[difference["kind"]] += 1
            if totals[difference["kind"]] <= MAX_SHOWN:
                shown.append(difference | {"document": document})
        trial.write(tried=trial.tried + 1, totals=totals, differences=shown)
        if time.monotonic() > deadline:
            release(trial)
            return


def _try_on(document: str, trial: Trial) -> list[dict[str, Any]]:
    current = readable(trial.workspace).filter(pk=document).values("current")
    stored = StoredReport.objects.filter(pk__in=current).select_related("analysis").first()
    if stored is None:
        return []
    cache, report = ClauseCache(trial.workspace_id), stored.report()
    # The stored findings may be older than the last saved change, so both sides are judged afresh.
    before, after = (
        analyzer_for(trial.workspace, msgspec.convert(draft, Draft), cache).reanalyze(report)
        for draft in (trial.before, trial.after)
    )
    cache.save([stored.analysis])
    return list(_differences(before, after))


def _differences(before: Report, after: Report) -> Iterator[dict[str, Any]]:
    for position, pair in enumerate(zip(before.clauses, after.clauses, strict=True)):
        was, now = ({finding.category: finding for finding in clause.findings} for clause in pair)
        for category in was | now:
            old, new = was.get(category), now.get(category)
            if not (old and new):
                kind = "gained" if new else "lost"
            elif old.level != new.level:
                kind = "level"
            elif old.rationales[0].id != new.rationales[0].id:
                kind = "reason"
            else:
                continue
            finding = (was | now)[category]
            yield {
                "kind": kind,
                "position": position,
                "category": category,
                "level": finding.level,
                "score": finding.score,
                "rationale": finding.rationales[0].id,
            }


def sections(trial: Trial) -> list[dict[str, Any]]:
    """The differences by kind, each with its clause. Those of documents deleted since are left out."""
    rows = scoped(trial.workspace, Clause).filter(
        document__in={each["document"] for each in trial.differences},
        position__in={each["position"] for each in trial.differences},
    )
    clauses = {(str(row.document.pk), row.position): row for row in rows.select_related("document")}
    shown = [
        each | {"clause": clause, "category": category_named(each["category"])}
        for each in trial.differences
        if (clause := clauses.get((each["document"], each["position"])))
    ]
    return [
        {"kind": kind, "title": title, "total": total, "shown": [s for s in shown if s["kind"] == kind]}
        for kind, title in KINDS.items()
        if (total := trial.totals.get(kind))
    ]
