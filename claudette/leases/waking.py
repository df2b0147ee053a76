import logging
import time
from functools import partial

from django.db import transaction

logger = logging.getLogger(__name__)
DRAIN_TASK = "drain"
PAUSE_AFTER_FAILURE = 2.0
_broker_failed_at = -PAUSE_AFTER_FAILURE


def wake(queue: str) -> None:
    """Tells a worker to look at the queue, once the current transaction has committed."""
    transaction.on_commit(partial(_send, queue))


def _send(queue: str) -> None:
    global _broker_failed_at
    from claudette.celery import app

    if time.monotonic() - _broker_failed_at < PAUSE_AFTER_FAILURE:
        return
    try:
        # One attempt on a new connection: nobody should wait for a broker that is down.
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            app.send_task(DRAIN_TASK, queue=queue, connection=connection)
    except Exception as error:
        _broker_failed_at = time.monotonic()
        # The job is safe in the database, and an idle worker looks for it there.
        logger.warning("broker unreachable", extra={"fields": {"cause": type(error).__name__}})
