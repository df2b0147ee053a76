from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from claudette.api.batches import close_if_finished
from claudette.api.models import Batch, BatchItem, FirstAnswer
from claudette.celery import periodic

ANSWERS_KEPT = timedelta(days=7)


@periodic(seconds=15)
def close_finished_batches() -> None:
    """For those whose last document was deleted, or whose worker died just after storing it."""
    for batch in Batch.objects.filter(finished_at=None):
        close_if_finished(batch)


@periodic(seconds=3600)
def delete_old_records() -> None:
    now = timezone.now()
    FirstAnswer.objects.filter(created_at__lt=now - ANSWERS_KEPT).delete()
    documents = BatchItem.objects.filter(batch=OuterRef("pk"), analysis__isnull=False)
    Batch.objects.filter(~Exists(documents), finished_at__lt=now - ANSWERS_KEPT).delete()
