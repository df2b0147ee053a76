from datetime import timedelta

import environ
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from claudette.accounts.access import MemberRequest, public, requires
from claudette.accounts.models import Role
from claudette.documents.progress import worker_problem
from claudette.leases.models import QUEUES, Worker
from claudette.operations.metrics import SiteCollector
from claudette.operations.queues import loads

METRICS_TOKEN = environ.Env().str("CLAUDETTE_METRICS_TOKEN", "")


@requires(Role.OWNER)
def status(request: MemberRequest) -> HttpResponse:
    """Only the site's operator sees other workspaces' jobs and the machines' names."""
    operator = request.user.is_superuser
    workers = Worker.alive().order_by("queue", "name")
    context = {
        "operator": operator,
        "queues": [(queue, workers.filter(queue=queue).count(), worker_problem(queue)) for queue in QUEUES],
        "loads": loads(None if operator else request.workspace, timedelta(hours=1)),
        "workers": workers if operator else [],
        "database": connection.display_name,
    }
    return render(request, "operations/status.html", context)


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
