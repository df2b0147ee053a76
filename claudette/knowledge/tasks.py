from datetime import timedelta

from django.utils import timezone

from claudette.celery import periodic
from claudette.knowledge.models import Grouping, Trial


@periodic(seconds=3600)
def forget_old_results() -> None:
    for model in (Trial, Grouping):
        model.objects.filter(created_at__lt=timezone.now() - timedelta(days=1)).delete()
