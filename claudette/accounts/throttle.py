"""Rate limits, counted in the database so that they hold across processes and machines."""

import math
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac

from claudette.accounts.models import Allowance


def spend(key: str, limit: int, seconds: int, amount: int = 1) -> int:
    """Uses up part of an allowance. Returns 0, or the seconds to wait if too little is left."""
    now = timezone.now()
    resets_at = now + timedelta(seconds=seconds)
    with transaction.atomic():
        allowance, _ = Allowance.objects.select_for_update().get_or_create(
            key=_hashed(key), defaults={"resets_at": resets_at}
        )
        if allowance.resets_at <= now:
            allowance.used, allowance.resets_at = 0, resets_at
        if allowance.used + amount > limit:
            return math.ceil((allowance.resets_at - now).total_seconds())
        allowance.used += amount
        allowance.save()
    return 0


def forgive(key: str) -> None:
    Allowance.objects.filter(key=_hashed(key)).delete()


def too_many(request: HttpRequest, seconds: int) -> HttpResponse:
    response = render(request, "429.html", {"minutes": math.ceil(seconds / 60)}, status=429)
    response["Retry-After"] = seconds
    return response


def client_address(request: HttpRequest) -> str:
    """Each proxy appends the address it saw; what stands further left, the client may have made up."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [hop.strip() for hop in (*forwarded, request.META.get("REMOTE_ADDR", "")) if hop.strip()]
    return hops[max(len(hops) - 1 - settings.PROXIES, 0)] if hops else ""


def _hashed(key: str) -> str:
    return salted_hmac("allowance", key, algorithm="sha256").hexdigest()
