from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from claudette.celery import periodic
from claudette.leases.models import Priority
from claudette.portfolio.models import Service
from claudette.portfolio.versions import queue_check


@periodic(seconds=60)
def watch_services() -> None:
    for days, _ in Service.INTERVALS:
        watched = Service.objects.filter(check_every_days=days).exclude(url="")
        due = watched.exclude(checked_at__gt=timezone.now() - timedelta(days=days))
        for service in due:
            with transaction.atomic():
                if due.filter(pk=service.pk).select_for_update().first():
                    queue_check(service, Priority.BULK)
