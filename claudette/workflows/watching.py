"""Checking a service's address for new terms, and comparing its versions."""

from itertools import pairwise

from django.db import transaction
from django.db.models import Q

from claudette.analysis import Analyzer
from claudette.analysis.comparison import Comparison, compare
from claudette.analysis.genre import NOT_TERMS, PRIVACY_POLICY
from claudette.analysis.inputs import shared_reader
from claudette.analysis.report import Report
from claudette.documents.analyzers import analyzer_for
from claudette.documents.configuration import current_configuration, draft_of
from claudette.documents.models import READ, Analysis, CachedScore, Document
from claudette.documents.submitting import Submission, reanalyse, submit
from claudette.leases.models import Priority, State
from claudette.portfolio.models import Check, Refresh, Service, Version
from claudette.portfolio.versions import add_version, basis_of, compare_documents, readable_versions
from claudette.reading.document import ReadError, Source
from claudette.reading.fetching import fetch
from claudette.translation import gettext_noop
from claudette.workflows.alerts import announce_changes, announce_failure
from claudette.workflows.analysing import release_of

SHRUNK = 0.25  # of the last version's length; a page this short has failed to load, whatever it says
THINNED = 0.7  # and one this short, if hardly anything in it is new
LOST_ENDING = 5  # clauses
CUT_SHORT = gettext_noop(
    "The page lacks much of the last version's text or its ending, so it may not have loaded in full. "
    "If these really are the new terms, save them and add the file as a version."
)


def check(job: Check) -> None:
    service = job.service
    page = fetch(service.url)
    changed = _differs_from_latest(service, page)
    with job.finishing(outcome=Check.Outcome.NEW_VERSION if changed else Check.Outcome.UNCHANGED):
        Service.objects.filter(pk=service.pk).update(check_error="")
        if changed:
            submission = Submission(page.name, page.data, url=service.url)
            (analysis,) = submit(job.workspace, [submission], priority=Priority(job.priority))
            add_version(service, analysis.document, fetched=True, by=None)


def give_up_check(job: Check, code: str) -> None:
    Check.objects.filter(pk=job.pk).update(outcome=Check.Outcome.FAILED)
    announce_failure(job.service, code or "check_failed", job.error)


def refresh(job: Refresh) -> None:
    job.service.refreshes.filter(state=State.QUEUED).delete()  # this run sees all that they were queued for
    versions = list(readable_versions(job.service))
    if _wait_for_one_footing(job, [version.document for version in versions]):
        return
    for previous, version in pairwise(versions):
        basis = basis_of(previous, version)
        if basis.items() <= version.summary.items():
            continue
        comparison = compare_documents(previous.document, version.document)
        effects = comparison.effect_counts | {"to_check": comparison.to_check_count}
        effects["unguarded"] = sum(
            each.kind == "removed" for c in comparison.changes for each in c.safeguards
        )
        counts = {"changes": len(comparison.changes), "findings": effects}
        row = Version.objects.filter(pk=version.pk)
        with transaction.atomic():
            row.update(summary=basis | counts | {"status": comparison.status})
            # An older version that somebody files afterwards is no news of the service.
            if row.filter(fetched=True, announced=False).update(announced=True) and previous.pk < version.pk:
                announce_changes(previous, version, comparison)


def _wait_for_one_footing(job: Refresh, documents: list[Document]) -> bool:
    """An old file read by today's extractor and model differs from a new one only where the terms do.

    Each analysis that this waits for queues another refresh when it ends.
    """
    current = Document.objects.filter(pk__in=[document.pk for document in documents])
    if current.values("current__release", "current__configuration").distinct().count() < 2:
        return False
    configuration = current_configuration(job.workspace)
    release = release_of(analyzer_for(job.workspace, draft_of(configuration)))
    analyses = Analysis.objects.filter(document__in=documents)
    ended = Q(release=release, outcome__in=READ) | Q(for_comparison=True, outcome="failed")
    fresh = analyses.filter(ended, configuration=configuration)
    stale = {document.pk for document in documents} - set(fresh.values_list("document", flat=True))
    with transaction.atomic():
        outworn = analyses.filter(document__in=stale, for_comparison=True, finished_at__isnull=False)
        CachedScore.objects.filter(run__in=outworn.values("lease")).delete()
        outworn.delete()
        reanalyse(job.workspace, Document.objects.filter(pk__in=stale), for_comparison=True)
    return bool(stale)


def _differs_from_latest(service: Service, page: Source) -> bool:
    """Reads both afresh, so that neither a redesign nor a new extractor passes for new terms."""
    latest = service.versions.filter(document__status__in=[*READ, Document.Status.PENDING]).last()
    data = latest.document.original() if latest else None
    if data == page.data:
        return False
    reader = shared_reader()
    new = reader.read(page)
    try:
        old = reader.read(Source(latest.document.file_name, data)) if latest and data else None
    except ReadError:
        old = None
    comparison = old and compare(Report.unjudged("", old), Report.unjudged("", new))
    if comparison and not comparison.changes:
        return False
    # Only now is the model needed, to tell terms from whatever else the address may lead to.
    notices = Analyzer().analyze_reading(page.name, new).notices
    if NOT_TERMS in notices or (
        PRIVACY_POLICY in notices and latest and latest.document.status == "analyzed"
    ):
        message = gettext_noop("The page does not look like terms of service. Check the address.")
        raise ReadError("not_terms", message)
    if comparison and _is_cut_short(comparison):
        raise ReadError("too_short", CUT_SHORT)
    return True


def _is_cut_short(comparison: Comparison) -> bool:
    old, new = comparison.old, comparison.new
    lost = [change.old for change in comparison.changes if change.kind == "removed" and change.old]
    if len(new.text) < SHRUNK * len(old.text) or (lost and new.status == "partial" != old.status):
        return True
    added = sum(len(change.clause.text) for change in comparison.changes if change.kind == "added")
    if len(new.text) < THINNED * len(old.text) and added < 0.1 * len(new.text):
        return True
    last, starts = new.clauses[-1].text, {clause.start for clause in lost}
    begun = {clause.text for clause in old.clauses if clause.text.startswith(last)}
    if begun and last not in begun and last[-1] not in ".!?":  # it stops inside a sentence
        return True
    ending = [clause for clause in old.clauses if any(map(str.isalnum, clause.text))][-LOST_ENDING:]
    return added < 0.1 * sum(len(clause.text) for clause in lost) and all(
        clause.start in starts for clause in ending
    )
