import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from claudette.reading.limits import MAX_BYTES, MEGABYTE

MEMBER_UPLOAD_BYTES = 500 * MEGABYTE
logger = logging.getLogger("claudette.requests")
Handler = Callable[[HttpRequest], HttpResponse]


def protect_response(get_response: Handler) -> Handler:
    """A view may set either header itself."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", settings.CONTENT_SECURITY_POLICY)
        response.headers.setdefault("Cache-Control", "private, no-store")
        return response

    return middleware


def limit_upload(get_response: Handler) -> Handler:
    """The CSRF check would write a body of any size to disk. The API has limits of its own."""

    def middleware(request: HttpRequest) -> HttpResponse:
        size = request.headers.get("Content-Length", "")
        if size.isdecimal() and int(size) > MAX_BYTES + MEGABYTE and not request.path.startswith("/api/"):
            limit = MEMBER_UPLOAD_BYTES if request.user.is_authenticated else MAX_BYTES
            if int(size) > limit + MEGABYTE:
                return render(request, "413.html", {"megabytes": limit // MEGABYTE}, status=413)
        return get_response(request)

    return middleware


def log_request(get_response: Handler) -> Handler:
    """Logs the route and not the path, which may hold a secret link or a search for contract text."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        fields = {
            "method": request.method,
            "route": request.resolver_match.route if request.resolver_match else None,
            "status": response.status_code,
            "ms": round(1000 * (time.perf_counter() - started)),
        }
        logger.info("request", extra={"fields": fields})
        return response

    return middleware
