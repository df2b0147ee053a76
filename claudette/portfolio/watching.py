"""Checking a service's address for new terms."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from claudette.analysis.comparison import compare
from claudette.analysis.inputs import shared_reader
from claudette.analysis.report import Clause, Report
from claudette.documents.models import Document, Upload
from claudette.documents.submitting import Submission, submit
from claudette.leases.models import Priority, State
from claudette.portfolio.alerts import announce_failure
from claudette.portfolio.models import Check, Service
from claudette.portfolio.versions import READ, add_version
from claudette.reading.document import ReadError, Reading, Source
from claudette.reading.fetching import fetch
from claudette.reading.genre import NOT_TERMS

SHRUNK = 0.25  # of the last version's length; a page this short has failed to load


@transaction.atomic
def queue_check(service: Service, priority: Priority = Priority.INTERACTIVE) -> None:
    """Does nothing while another check of the service is under way."""
    # The update also locks the row, so two callers cannot both find no check.
    Service.objects.filter(pk=service.pk).update(checked_at=timezone.now())
    if not service.checks.filter(state__in=[State.QUEUED, State.RUNNING]).exists():
        Check.objects.create(workspace_id=service.workspace_id, service=service, priority=priority)


def queue_due_checks() -> None:
    for days in set(
        Service.objects.exclude(check_every_days=None).values_list("check_every_days", flat=True)
    ):
        watched = Service.objects.filter(check_every_days=days).exclude(url="")
        due = watched.exclude(checked_at__gt=timezone.now() - timedelta(days=days or 0))
        for service in due:
            with transaction.atomic():
                if due.filter(pk=service.pk).select_for_update().first():
                    queue_check(service, Priority.BULK)


def check(job: Check) -> None:
    service = job.service
    try:
        page = fetch(service.url)
        changed = _differs_from_latest(service, page)
    except ReadError as error:
        with job.finishing(outcome=Check.Outcome.FAILED, error=error.message):
            announce_failure(service, error.code, error.message)
        return
    with job.finishing(outcome=Check.Outcome.NEW_VERSION if changed else Check.Outcome.UNCHANGED):
        Service.objects.filter(pk=service.pk).update(check_error="")
        if changed:
            submission = Submission(page.name, page.data, url=service.url)
            (analysis,) = submit(job.workspace, [submission], priority=Priority(job.priority))
            add_version(service, analysis.document, fetched=True)


def _differs_from_latest(service: Service, page: Source) -> bool:
    """Reads both afresh, so that neither a redesign nor a new extractor passes for new terms."""
    latest = service.versions.filter(document__status__in=[*READ, Document.Status.PENDING]).last()
    upload = Upload.objects.filter(pk=latest.document_id).first() if latest else None
    if upload and bytes(upload.data) == page.data:
        return False
    reader = shared_reader()
    new = reader.read(page)
    if NOT_TERMS in new.notices:
        raise ReadError("not_terms", "The page does not look like terms of service. Check the address.")
    try:
        old = reader.read(Source(upload.document.name, bytes(upload.data))) if upload else None
    except ReadError:
        old = None
    if old and len(new.text) < SHRUNK * len(old.text):
        raise ReadError(
            "too_short",
            "The page has under a quarter of the last version's text, so it may not have loaded. "
            "If these really are the new terms, save them and add the file as a version.",
        )
    return not old or bool(compare(_unjudged(old), _unjudged(new)).changes)


def _unjudged(reading: Reading) -> Report:
    clauses = [
        Clause(
            part.start,
            part.end,
            reading.text[part.start : part.end],
            heading=part.heading,
            lead_in=part.lead_in,
        )
        for part in reading.segments
    ]
    return Report("", "analyzed", text=reading.text, clauses=clauses)
