from datetime import timedelta

import environ
from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from claudette.accounts.access import MemberRequest, public, requires
from claudette.accounts.models import Role
from claudette.leases.health import is_stalled, worker_problem
from claudette.leases.models import QUEUES, Worker
from claudette.operations.metrics import SiteCollector
from claudette.operations.queues import QUEUE_NAMES, loads

METRICS_TOKEN = environ.Env().str("CLAUDETTE_METRICS_TOKEN", "")


@requires(Role.OWNER)
def status(request: MemberRequest) -> HttpResponse:
    """Only the site's operator sees other workspaces' jobs and the machines' names."""
    operator = request.user.is_superuser
    workers = Worker.alive().order_by("queue", "name")
    context = {
        "operator": operator,
        "queues": [
            (QUEUE_NAMES[queue], workers.filter(queue=queue).count(), worker_problem(queue))
            for queue in QUEUES
        ],
        "loads": loads(None if operator else request.workspace, timedelta(hours=1)),
        "workers": [(worker, QUEUE_NAMES[worker.queue]) for worker in workers if operator],
        "database": connection.display_name,
    }
    return render(request, "operations/status.html", context)


@public
def healthz(request: HttpRequest) -> JsonResponse:
    """200 while a document can be analysed, and no queue's jobs stand still."""
    try:
        if stalled := [queue for queue in QUEUES if is_stalled(queue)]:
            status = f"jobs do not move: {', '.join(stalled)}"
        else:
            status = "no worker is ready" if worker_problem(or_notice=False) else "ok"
    except Error:
        status = "the database is unreachable"
    return JsonResponse({"status": status}, status=200 if status == "ok" else 503)


@public
def livez(request: HttpRequest) -> JsonResponse:
    """200 while the web server answers."""
    return JsonResponse({"status": "ok"})


@public
def metrics(request: HttpRequest) -> HttpResponse:
    if not _may_scrape(request):
        advice = "Set CLAUDETTE_METRICS_TOKEN on the server, and send it as a bearer token.\n"
        return HttpResponse(advice, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(SiteCollector()), CONTENT_TYPE_PLAIN_0_0_4)


def _may_scrape(request: HttpRequest) -> bool:
    if METRICS_TOKEN:
        return constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {METRICS_TOKEN}")
    # Behind a proxy everybody comes from loopback.
    private = not settings.PUBLIC_URL and not settings.PROXIES
    return private and request.META.get("REMOTE_ADDR") in ("127.0.0.1", "::1")
