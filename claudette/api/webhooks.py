"""Tells clients' servers of events, signed as Standard Webhooks lays down."""

import json
from collections.abc import Collection
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import httpx
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from standardwebhooks import Webhook as Signer

from claudette.accounts import audit
from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.api import limits
from claudette.api.models import Delivery, Event, Webhook
from claudette.leases.claims import retry_or_fail
from claudette.reading.addresses import PrivateAddressError, check_url, guarded_client, permitted_addresses

SECONDS = 15
TEST_EVENT = "webhook.test"


def add_webhook(workspace: Workspace, url: str, events: Collection[str], by: User | str) -> Webhook:
    """Raises ValidationError."""
    if scoped(workspace, Webhook).count() >= limits.WEBHOOKS:
        raise ValidationError(
            _("A workspace has up to %(most)d webhooks. Remove one first.") % {"most": limits.WEBHOOKS}
        )
    url = url.strip()
    _check_address(url)
    chosen = [event for event in Event.values if event in events]
    webhook = Webhook.objects.create(workspace=workspace, url=url, events=chosen)
    audit.record(workspace, by, "webhook.created", webhook.pk)
    return webhook


def remove_webhook(webhook: Webhook, by: User | str) -> None:
    audit.record(webhook.workspace, by, "webhook.deleted", webhook.pk)
    webhook.delete()


def announce(workspace_id: int, event: Event, data: dict[str, Any]) -> None:
    """Call it in the transaction that makes the news, so that neither is stored without the other."""
    for webhook in Webhook.objects.filter(workspace=workspace_id, active=True):
        if event in webhook.events:
            queue_delivery(webhook, event, data)


def queue_delivery(webhook: Webhook, event: str, data: dict[str, Any]) -> Delivery:
    body = json.dumps({"type": event, "timestamp": timezone.now().isoformat(), "data": data})
    return Delivery.objects.create(workspace_id=webhook.workspace_id, webhook=webhook, event=event, body=body)


def deliver(delivery: Delivery) -> None:
    try:
        status = _post(delivery)
    except httpx.HTTPError as error:
        final = isinstance(error, PrivateAddressError) or delivery.event == TEST_EVENT
        retry_or_fail(delivery.held(), f"It could not be reached: {error}", final)
        return
    gone = status == HTTPStatus.GONE
    if gone or httpx.codes.is_success(status):
        Webhook.objects.filter(pk=delivery.webhook_id).update(active=not gone)
    if not httpx.codes.is_success(status):
        retry_or_fail(delivery.held(), f"It answered HTTP {status}.", gone or delivery.event == TEST_EVENT)


def _post(delivery: Delivery) -> int:
    now, message_id = timezone.now(), f"msg_{delivery.message_id.hex}"
    headers = {
        "content-type": "application/json",
        "user-agent": "Claudette",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(delivery.webhook.secret).sign(message_id, now, delivery.body),
    }
    with (
        guarded_client(SECONDS, headers=headers) as client,
        client.stream("POST", delivery.webhook.url, content=delivery.body) as response,
    ):
        return response.status_code  # the body is left unread, since it may be endless


def _check_address(url: str) -> None:
    """Early word of a mistake. The guard that counts is the one on each connection."""
    try:
        parts = httpx.URL(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        check_url(parts)
        with suppress(httpx.ConnectError):  # its name may not be registered yet
            permitted_addresses(parts.raw_host.decode(), port)
    except (httpx.InvalidURL, UnicodeError) as error:
        raise ValidationError(_("Give a full address that starts with https:// or http://.")) from error
    except PrivateAddressError as error:
        raise ValidationError(str(error)) from error
