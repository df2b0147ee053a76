"""The Celery app. Messages only wake workers: they carry no data, and losing one loses nothing."""

from collections.abc import Callable
from typing import Any

from celery import Celery
from django.conf import settings

app = Celery("claudette")


def _configuration() -> dict[str, Any]:
    broker = (
        {"broker_url": settings.BROKER_URL}
        if settings.BROKER_URL
        else {"broker_url": "memory://localhost", "broker_transport": "claudette.leases.broker:Transport"}
    )
    return broker | {
        "broker_connection_max_retries": None,
        "broker_connection_retry_on_startup": True,
        "broker_connection_timeout": 1,
        "broker_transport_options": {"socket_connect_timeout": 1, "socket_timeout": 5},
        "task_default_queue": "background",
        "task_ignore_result": True,
        "task_publish_retry": False,
        "worker_cancel_long_running_tasks_on_connection_loss": True,  # we have none; unset, it warns
        "worker_enable_remote_control": False,
        # With a limit, each message that Redis was away to acknowledge would use up one place for good.
        "worker_prefetch_multiplier": 0,
    }


app.add_defaults(_configuration)
app.autodiscover_tasks()


def periodic(seconds: int) -> Callable[[Callable[[], None]], Callable[[], None]]:
    """Runs a function of an app's `tasks` module this often.

    Every worker machine runs the schedule, so the function must be quick and safe to repeat.
    """

    def schedule(function: Callable[[], None]) -> Callable[[], None]:
        task = app.task(function)
        app.add_periodic_task(seconds, task.s(), name=task.name, expires=seconds)
        return function

    return schedule
