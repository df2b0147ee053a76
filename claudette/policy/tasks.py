from datetime import timedelta

from django.utils import timezone

from claudette.celery import periodic
from claudette.policy.models import Drafting, Preview


@periodic(seconds=3600)
def forget_old_trials() -> None:
    for model in (Preview, Drafting):
        model.objects.filter(created_at__lt=timezone.now() - timedelta(days=1)).delete()
