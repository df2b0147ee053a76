from typing import Any

from django.db import transaction
from django.dispatch import receiver

from claudette.api.models import Batch, Event
from claudette.documents.models import Analysis
from claudette.documents.signals import document_finished
from claudette.portfolio.models import Service
from claudette.portfolio.signals import check_failed, findings_changed

# Every command imports this module, so the API's own modules wait until they are needed.


@receiver(document_finished)
def close_its_batch(analysis: Analysis, **_: Any) -> None:
    """After the commit, or two workers with the last two documents would each see the other's unfinished."""

    def close() -> None:
        from claudette.api.batches import close_if_finished

        for batch in Batch.objects.filter(items__analysis=analysis, finished_at=None):
            close_if_finished(batch)

    transaction.on_commit(close, robust=True)


@receiver([findings_changed, check_failed])
def announce_news_of_service(signal: object, service: Service, payload: dict[str, Any], **_: Any) -> None:
    from claudette.api.webhooks import announce

    event = Event.FINDINGS_CHANGED if signal is findings_changed else Event.CHECK_FAILED
    announce(service.workspace_id, event, payload)
