"""Prometheus metrics. They hold counts for the whole site, and no name of a workspace or document."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import Error
from django.db.models import Count, Sum
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from claudette.documents.models import Analysis, Document
from claudette.leases.models import QUEUES, Priority, Worker
from claudette.operations.queues import loads

PERIOD = timedelta(minutes=5)
QUANTILES = (0.5, 0.95)


class SiteCollector(Collector):
    """All are gauges: deleting a document deletes its rows, so no count only ever grows."""

    def collect(self) -> Iterator[Gauge]:
        try:
            gauges = [*_jobs(), _workers(), *_documents(), _turnaround()]
        except Error:
            gauges = []
        yield Gauge("claudette_database_up", "1 if the database answered.", value=bool(gauges))
        yield from gauges


def _jobs() -> list[Gauge]:
    labels = ["queue", "kind", "state"]
    unfinished = Gauge("claudette_jobs", "Jobs that have not ended.", labels=labels)
    ended = Gauge("claudette_recent_jobs", "Jobs that ended in the last 5 minutes.", labels=labels)
    wait = Gauge("claudette_longest_wait_seconds", "Age of the oldest waiting job.", labels=labels[:2])
    for load in loads(None, PERIOD):
        names = [load.queue, f"{load.app}.{load.kind}".replace(" ", "_")]
        for state in ("waiting", "deferred", "running", "done", "failed"):
            gauge = ended if state in ("done", "failed") else unfinished
            gauge.add_metric([*names, state], getattr(load, state))
        wait.add_metric(names, load.longest_wait.total_seconds())
    return [unfinished, ended, wait]


def _workers() -> Gauge:
    gauge = Gauge("claudette_workers", "Worker processes that are ready for jobs.", labels=["queue"])
    for queue in QUEUES:
        gauge.add_metric([queue], Worker.alive().filter(queue=queue, problem="").count())
    return gauge


def _documents() -> list[Gauge]:
    documents = Gauge("claudette_documents", "Stored documents.", labels=["status"])
    counts = dict(Document.objects.values_list("status").annotate(Count("pk")))
    for status in Document.Status.values:
        documents.add_metric([status], counts.get(status, 0))
    size = Document.objects.aggregate(size=Sum("size", default=0))["size"]
    return [documents, Gauge("claudette_document_bytes", "Size of their files.", value=size)]


def _turnaround() -> Gauge:
    meaning = "From accepting a document to its report, over the last 5 minutes."
    gauge = Gauge("claudette_turnaround_seconds", meaning, labels=["lane", "quantile"])
    recent = Analysis.objects.filter(finished_at__gte=timezone.now() - PERIOD).exclude(outcome="")
    for lane in Priority:
        spans = recent.filter(priority=lane).values_list("created_at", "finished_at")
        if seconds := sorted((end - start).total_seconds() for start, end in spans if end):
            for quantile in QUANTILES:
                gauge.add_metric([lane.name.lower(), str(quantile)], seconds[int(quantile * len(seconds))])
    return gauge
