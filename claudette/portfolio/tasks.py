from datetime import timedelta

from django.utils import timezone

from claudette.celery import periodic
from claudette.portfolio.models import Check, Mail, Refresh
from claudette.portfolio.watching import queue_due_checks

HISTORY = timedelta(days=90)


@periodic(seconds=60)
def watch_services() -> None:
    queue_due_checks()
    for job in (Check, Mail, Refresh):
        job.objects.filter(finished_at__lt=timezone.now() - HISTORY).delete()
