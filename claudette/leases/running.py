"""Runs claimed jobs, and keeps their leases alive meanwhile."""

import logging
import os
import threading
import time

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from claudette.leases.claims import Turns, park, release, retry_or_fail
from claudette.leases.models import JobFailedError, LeasedJob, LeaseLostError, State, lease_end
from claudette.reading.document import ReadError
from claudette.translation import gettext_noop
from memnet.encoders import StillDownloadingError

logger = logging.getLogger(__name__)
_in_hand: set[LeasedJob] = set()
_stopping = threading.Event()


def run_due_jobs(queue: str) -> int:
    """Works until the queue is empty. Returns how many turns that took."""
    turns, count = Turns(queue), 0
    while not _stopping.is_set() and (job := turns.next_job()):
        run(job)
        count += 1
    return count


def jobs_in_hand() -> int:
    return len(_in_hand)


def hand_back_jobs() -> None:
    """For a process about to stop: another may start on its jobs at once, and the try does not count."""
    _stopping.set()
    for job in list(_in_hand):
        release(job)


def run(job: LeasedJob) -> None:
    held, started = job.held(), time.monotonic()
    _in_hand.add(job)
    try:
        _handle(job)
        held.filter(lease_until__gt=timezone.now()).update(
            state=State.DONE, finished_at=timezone.now(), error=""
        )
    except LeaseLostError:
        logger.info("lease lost", extra=_fields(job))
    except StillDownloadingError:
        park(job)
    except ReadError as failure:
        retry_or_fail(held, failure.message, final=True, code=failure.code)
    except JobFailedError as failure:
        retry_or_fail(held, str(failure), final=True)
    except Exception as error:
        logger.exception("job raised", extra=_fields(job))
        if isinstance(error, OperationalError | InterfaceError):
            connection.close()  # if the database is away the next line raises, and the sweep takes over
        message = gettext_noop("An unexpected error (%(kind)s) occurred. The log has details.")
        retry_or_fail(held, message % {"kind": type(error).__name__})
    else:
        logger.info("job ran", extra=_fields(job, seconds=round(time.monotonic() - started, 3)))
    finally:
        _in_hand.discard(job)


def _fields(job: LeasedJob, **more: float) -> dict[str, object]:
    return {"fields": {"job": job._meta.label, "id": job.pk, "attempt": job.attempts, **more}}


def _handle(job: LeasedJob) -> None:
    done = threading.Event()
    threading.Thread(target=_renew, args=(job.held(), job.time_limit, done), daemon=True).start()
    try:
        import_string(job.handler)(job)
    finally:
        done.set()


def _renew(held: QuerySet[LeasedJob], time_limit: float, done: threading.Event) -> None:
    remaining, deadline = None, time.monotonic() + time_limit
    while not done.wait(settings.LEASE_SECONDS / 5):
        try:
            count = held.update(lease_until=lease_end())  # even after a pause, if no sweep has taken it
            if remaining is not None and count < remaining:
                deadline = time.monotonic() + time_limit
            remaining = count
        except Error:
            logger.warning("lease not renewed")
        finally:
            connection.close()
        if time.monotonic() > deadline and not done.is_set():
            # A thread cannot be stopped. The supervisor starts a new process, and the sweep frees the job.
            logger.error("job hangs; restarting the worker")
            os._exit(1)
