"""Telling followers and webhooks about a watched service."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.core.mail import send_mail
from django.urls import reverse

from claudette.accounts.links import site_url
from claudette.analysis.comparison import Comparison
from claudette.analysis.comparison.telling import Telling
from claudette.api.models import Event
from claudette.api.webhooks import announce
from claudette.portfolio.models import Mail, Service, Version
from rationales import DISCLAIMER


def announce_changes(old: Version, new: Version, comparison: Comparison) -> None:
    """Says nothing when only unflagged wording changed."""
    service, telling = new.service, Telling(comparison)
    rows = [row for row in telling.rows if row.remarks]
    if not rows:
        return
    link = site_url(
        reverse("portfolio:compare", args=[old.document_id, new.document_id]), service.workspace_id
    )
    payload = {
        "old_document": str(old.document_id),
        "new_document": str(new.document_id),
        "status": comparison.status,
        "findings": comparison.effect_counts,
        "effects": [asdict(effect) for row in rows for effect in row.change.effects],
        "reworded": sum(not row.change.effects for row in rows),
        "url": link,
    }
    _tell_webhooks(service, Event.FINDINGS_CHANGED, payload)
    labels = Counter(remark.text for row in rows for remark in row.remarks)
    lines = "\n".join(
        f"- {text}" + (f" ({count} clauses)" if count > 1 else "") for text, count in labels.items()
    )
    lines = f"On the clauses that changed:\n{lines}"
    opening = f"The terms of {service} differ from the version of {old.date}."
    _mail(service, "findings changed", [opening, telling.warning, telling.headline, lines, link, DISCLAIMER])


def announce_failure(service: Service, code: str, message: str) -> None:
    """Records every failure, and tells of the first in a row."""
    row = Service.objects.filter(pk=service.pk)
    if not row.filter(check_error="").update(check_error=message):
        row.update(check_error=message)
        return
    link = site_url(service.get_absolute_url(), service.workspace_id)
    payload = {"error": {"code": code, "message": message}, "url": link}
    _tell_webhooks(service, Event.CHECK_FAILED, payload)
    opening = f"The terms of {service} could not be checked, so a change would go unnoticed."
    _mail(service, "check failed", [opening, message, link])


def send(mail: Mail) -> None:
    send_mail(mail.subject, mail.body, None, [mail.recipient.email])


def _tell_webhooks(service: Service, event: Event, payload: dict[str, Any]) -> None:
    announce(service.workspace_id, event, {"service": service.pk, "name": service.name} | payload)


def _mail(service: Service, news: str, paragraphs: list[str]) -> None:
    if not settings.SENDS_EMAIL:
        return
    subject = " ".join(f"{service}: {news}".split())
    body = "\n\n".join(
        filter(None, [*paragraphs, "You follow this service. To stop, open its page in Claudette."])
    )
    # Somebody who has left the workspace is no longer told.
    for user in service.followers.filter(memberships__workspace=service.workspace_id, is_active=True):
        if user.email:
            Mail.objects.create(workspace_id=service.workspace_id, recipient=user, subject=subject, body=body)
