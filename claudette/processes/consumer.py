"""One Celery worker process for one queue."""

import logging
import os
import signal
import socket
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from celery import signals
from celery.beat import EmbeddedService, Scheduler
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.utils import timezone
from django.utils.translation import gettext_noop

from claudette.analysis import Analyzer
from claudette.celery import app
from claudette.drafting.checking import Checker
from claudette.leases.claims import job_models, sweep, unpark
from claudette.leases.models import Worker
from claudette.leases.running import hand_back_jobs, jobs_in_hand, run_due_jobs
from claudette.leases.waking import DRAIN_TASK
from memnet.encoders import download_progress, never_wait

logger = logging.getLogger(__name__)
# Inference and training use every core by themselves. Background jobs mostly wait for the network.
THREADS = {"analysis": 1, "training": 1, "background": 4}
NAME = f"{socket.gethostname()}:{os.getpid()}"
RETRY_LOADING_SECONDS = 10
PROGRESS_SECONDS = 0.5


class Consumer:
    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.problem = gettext_noop("The model is loading.") if queue == "analysis" else ""
        self._changed = threading.Event()
        self._hands = threading.Semaphore(THREADS[queue])
        self._unannounced = ThreadPoolExecutor(THREADS[queue])

    def run(self) -> None:
        threading.Thread(target=self._pulse, daemon=True).start()
        while self.problem:
            self._load_model()
        never_wait()
        if self.queue == "analysis":
            sys.setswitchinterval(0.001)  # or each of the checker's queries waits 5 ms for a batch
            threading.Thread(target=Checker().run, daemon=True).start()
        signals.setup_logging.connect(lambda **_: None, weak=False)  # or Celery replaces our logging
        warnings.simplefilter("ignore", SecurityWarning)  # about root and pickles; we accept only JSON
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        app.task(name=DRAIN_TASK)(self._drain)
        worker = app.Worker(
            hostname=f"{self.queue}@{NAME}",
            queues=[self.queue],
            pool_cls="solo" if THREADS[self.queue] == 1 else "threads",
            concurrency=THREADS[self.queue],
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        if self.queue == "background":
            EmbeddedService(app, thread=True, scheduler_cls=Scheduler).start()  # this one keeps no file
        worker.start()

    def _drain(self) -> None:
        with self._hands:
            close_old_connections()
            try:
                turns = run_due_jobs(self.queue)
            except Error as error:
                logger.warning("database unreachable", extra={"fields": {"cause": type(error).__name__}})
                return
            if download_progress():
                self._changed.set()
            elif turns and self.queue == "training":
                stop()  # a fresh process gives back the memory that training took

    def _load_model(self) -> None:
        """Documents wait for a model that cannot be loaded, and do not fail."""
        try:
            Analyzer().warm_up()
            self.problem = ""
        except Exception as error:
            self.problem = gettext_noop("The model could not be loaded.") + f" {error}"
            logger.error(self.problem)
        self._changed.set()
        time.sleep(RETRY_LOADING_SECONDS if self.problem else 0)

    def _pulse(self) -> None:
        """Shows that we live, frees dead workers' jobs, and does the jobs that no message announced."""
        while True:
            self._changed.clear()
            download = download_progress()
            try:
                status = {
                    "queue": self.queue,
                    "seen_at": timezone.now(),
                    "problem": self.problem and (download or self.problem),
                    "notice": download,
                }
                Worker.objects.update_or_create(name=NAME, defaults=status)
                sweep(self.queue)
                if not download:
                    unpark(self.queue)
                idle = not self.problem and jobs_in_hand() < THREADS[self.queue]
                if idle and any(kind.due().exists() for kind in job_models(self.queue)):
                    self._unannounced.submit(self._drain)
            except Exception as error:
                logger.warning("pulse missed", exc_info=not isinstance(error, Error))
                connection.close()
            self._changed.wait(PROGRESS_SECONDS if download or self.problem else settings.LEASE_SECONDS / 5)


def stop() -> None:
    """Ends this process and its children at once. Unfinished jobs go back to the queue."""
    with suppress(Error):
        hand_back_jobs()
        Worker.objects.filter(name=NAME).delete()
    os.killpg(os.getpid(), signal.SIGKILL)
