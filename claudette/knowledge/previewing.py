"""What stored documents would show if they were analysed with an unsaved change of rationales or rules."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec
from django.utils.translation import gettext_lazy as _

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.analysis.report import Finding, Report
from claudette.documents.analyzers import analyzer_for
from claudette.documents.cache import ClauseCache
from claudette.documents.configuration import Draft, current_draft
from claudette.documents.models import Document, IndexedClause
from claudette.documents.reports import load_report, readable
from claudette.documents.views.guard import translated
from claudette.knowledge.editing import Amendment, draft_after
from claudette.knowledge.models import Trial
from claudette.leases.claims import cancel, release
from claudette.leases.health import worker_problem
from claudette.leases.models import LeasedJob
from claudette.review.verdicts import add_verdicts

MAX_DOCUMENTS, MAX_FOR_RULES = 100, 1_000  # rules alone need no clause scored again
TURN_SECONDS = 1  # then waiting uploads go first
MAX_SHOWN = 40  # of each kind
KINDS = {
    "gained": _("Would gain a flag"),
    "lost": _("Would lose a flag"),
    "level": _("Would change level"),
    "reason": _("Would lead with another rationale"),
    "older": _("Would change anyway, because the report is older than the model, rationales or rules"),
}

Standing = dict[tuple[int, str], Finding]  # by position and category


def start_trial(workspace: Workspace, amendment: Amendment, by: str) -> Trial:
    before, after = current_draft(workspace), draft_after(workspace, amendment)
    stop_trials(workspace, by)
    limit = MAX_FOR_RULES if replace(after, rules=before.rules) == before else MAX_DOCUMENTS
    newest = readable(workspace).order_by("-created_at").values_list("pk", flat=True)[:limit]
    return Trial.objects.create(
        workspace=workspace,
        started_by=by[:200],
        before=msgspec.to_builtins(before),
        after=msgspec.to_builtins(after),
        documents=[str(pk) for pk in newest],
    )


def stop_trials(workspace: Workspace, by: str) -> None:
    cancel(scoped(workspace, Trial).filter(started_by=by[:200]))


def try_change(trial: Trial) -> None:
    """Works for one turn, and queues itself again while documents remain."""
    deadline = time.monotonic() + TURN_SECONDS
    for pk in trial.documents[trial.tried :]:
        totals, shown = Counter[str](trial.totals), list(trial.differences)
        document = readable(trial.workspace).filter(pk=pk).first()
        for difference in _try_on(document, trial) if document else ():
            totals[difference["kind"]] += 1
            if totals[difference["kind"]] <= MAX_SHOWN:
                shown.append(difference | {"document": pk})
        trial.write(tried=trial.tried + 1, totals=totals, differences=shown)
        if time.monotonic() > deadline:
            release(trial)
            return


def _try_on(document: Document, trial: Trial) -> Iterator[dict[str, Any]]:
    if not (stored := load_report(document)) or not document.current:
        return
    cache = ClauseCache(trial.workspace_id)

    def standing_with(draft: Any) -> Standing:
        report = analyzer_for(trial.workspace, msgspec.convert(draft, Draft), cache).reanalyze(stored)
        add_verdicts(document, report)
        return _standing(report)

    now, after = _standing(stored), standing_with(trial.after)
    changed = [slot for slot in sorted(now | after) if _kind(now.get(slot), after.get(slot))]
    before = standing_with(trial.before) if changed else {}
    cache.save([document.current])
    for slot in changed:
        old, new = now.get(slot), after.get(slot)
        finding = new or now[slot]
        yield {
            "kind": _kind(old, new) if _kind(before.get(slot), new) else "older",
            "position": slot[0],
            "category": slot[1],
            "old": old.standing_level if old else 0,
            "level": new.standing_level if new else 0,
            "rationale": finding.rationales[0].id,
            "level_before_rules": finding.level_before_rules,
            "rules": finding.rules,
        }


def _standing(report: Report) -> Standing:
    return {
        (position, finding.category): finding
        for position, clause in enumerate(report.clauses)
        for finding in clause.weighed
        if finding.stands
    }


def _kind(old: Finding | None, new: Finding | None) -> str:
    if not (old and new):
        return "gained" if new else "lost" if old else ""
    if old.standing_level != new.standing_level:
        return "level"
    return "reason" if old.rationales[0].id != new.rationales[0].id else ""


def problem_of(job: LeasedJob) -> str:
    """Why it waits, or why it failed."""
    return worker_problem(job.queue) if job.pending else translated(job.error)


def trial_context(trial: Trial) -> dict[str, Any]:
    """For knowledge/trial.html. The clauses of documents that were deleted since are left out."""
    rows = scoped(trial.workspace, IndexedClause).filter(
        document__in={each["document"] for each in trial.differences},
        position__in={each["position"] for each in trial.differences},
    )
    clauses = {(str(row.document.pk), row.position): row for row in rows.select_related("document")}
    shown = [
        each | {"clause": clause}
        for each in trial.differences
        if (clause := clauses.get((each["document"], each["position"])))
    ]
    before, after = trial.before["rationales"], trial.after["rationales"]
    return {
        "trial": trial,
        "problem": problem_of(trial),
        "clause_ids": [each["clause"].pk for each in shown],
        "change_count": sum(trial.totals.values()),
        "document_count": readable(trial.workspace).count(),
        "unsaved": [each["id"] for each in after if each not in before],
        "sections": [
            {"kind": kind, "title": title, "total": total, "shown": [s for s in shown if s["kind"] == kind]}
            for kind, title in KINDS.items()
            if (total := trial.totals.get(kind))
        ],
    }
