import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import Error, close_old_connections
from django.utils import timezone

from claudette.accounts.models import Allowance, AuditEvent, Link, SentForm
from claudette.celery import app, periodic
from claudette.documents.retention import delete_expired_documents
from claudette.jobs.consumer import stop
from claudette.leases.models import Worker
from claudette.leases.running import run_due_jobs
from claudette.leases.waking import DRAIN_TASK

logger = logging.getLogger(__name__)


@app.task(name=DRAIN_TASK)
def drain(queue: str) -> None:
    close_old_connections()
    try:
        turns = run_due_jobs(queue)
    except Error as error:
        logger.warning("database unreachable", extra={"fields": {"cause": type(error).__name__}})
        return
    if turns and queue == "training":
        stop()  # a fresh process gives back the memory that training took


@periodic(seconds=300)
def delete_expired() -> None:
    now = timezone.now()
    delete_expired_documents()
    Link.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    SentForm.objects.filter(created_at__lt=now - timedelta(days=7)).delete()
    Allowance.objects.filter(resets_at__lt=now).delete()
    Worker.objects.filter(seen_at__lt=now - timedelta(hours=1)).delete()
    if settings.AUDIT_RETENTION_DAYS:
        AuditEvent.objects.filter(created_at__lt=now - timedelta(days=settings.AUDIT_RETENTION_DAYS)).delete()
