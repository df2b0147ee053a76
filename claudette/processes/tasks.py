from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from claudette.accounts.models import Allowance, AuditEvent, Link, SentForm
from claudette.celery import periodic
from claudette.leases.claims import job_models
from claudette.leases.models import Worker
from claudette.portfolio.deleting import delete_expired_documents


@periodic(seconds=300)
def delete_expired() -> None:
    now = timezone.now()
    delete_expired_documents()
    Link.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    SentForm.objects.filter(created_at__lt=now - timedelta(days=7)).delete()
    Allowance.objects.filter(resets_at__lt=now).delete()
    Worker.objects.filter(seen_at__lt=now - timedelta(hours=1)).delete()
    for kind in job_models():
        if kind.kept_days:
            kind.objects.filter(finished_at__lt=now - timedelta(days=kind.kept_days)).delete()
    if settings.AUDIT_RETENTION_DAYS:
        AuditEvent.objects.filter(created_at__lt=now - timedelta(days=settings.AUDIT_RETENTION_DAYS)).delete()
