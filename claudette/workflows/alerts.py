"""Telling followers and webhooks about a watched service."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.urls import reverse

from claudette.accounts.links import site_url
from claudette.analysis.comparison import Comparison
from claudette.analysis.comparison.telling import Telling
from claudette.analysis.exports.account import disclaimer
from claudette.api.models import Event
from claudette.api.webhooks import announce
from claudette.portfolio.models import Mail, Service, Version
from claudette.translation import Translator, translator


def announce_changes(old: Version, new: Version, comparison: Comparison) -> None:
    """Says nothing when only unflagged wording changed."""
    service, rows = new.service, [row for row in Telling(comparison).rows if row.remarks]
    if not rows:
        return
    path = reverse("portfolio:compare", args=[old.document_id, new.document_id])
    link = site_url(path, service.workspace_id)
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
    for user, words in _recipients(service):
        _, telling = words.gettext, Telling(comparison, words.language)
        opening = _("The terms of %(service)s differ from the version of %(date)s.")
        opening %= {"service": service, "date": old.date}
        lines = [_("On the clauses that changed:")]
        for text, count in Counter(remark.text for row in telling.rows for remark in row.remarks).items():
            clauses = words.ngettext("%(count)s clause", "%(count)s clauses", count) % {"count": count}
            lines.append(f"- {text} ({clauses})" if count > 1 else f"- {text}")
        paragraphs = [opening, telling.warning, telling.headline, "\n".join(lines), link, disclaimer(words)]
        _mail(service, user, words, _("findings changed"), paragraphs)


def announce_failure(service: Service, code: str, message: str) -> None:
    """Records every failure, and tells of the first in a row."""
    row = Service.objects.filter(pk=service.pk)
    if not row.filter(check_error="").update(check_error=message):
        row.update(check_error=message)
        return
    link = site_url(service.get_absolute_url(), service.workspace_id)
    payload = {"error": {"code": code, "message": message}, "url": link}
    _tell_webhooks(service, Event.CHECK_FAILED, payload)
    for user, words in _recipients(service):
        _ = words.gettext
        opening = _("The terms of %(service)s could not be checked, so a change would go unnoticed.")
        _mail(
            service,
            user,
            words,
            _("check failed"),
            [opening % {"service": service}, words.stored(message), link],
        )


def send(mail: Mail) -> None:
    send_mail(mail.subject, mail.body, None, [mail.recipient.email])


def _tell_webhooks(service: Service, event: Event, payload: dict[str, Any]) -> None:
    announce(service.workspace_id, event, {"service": service.pk, "name": service.name} | payload)


def _recipients(service: Service) -> list[tuple[User, Translator]]:
    """Each with their language. Somebody who has left the workspace is no longer told."""
    if not settings.SENDS_EMAIL:
        return []
    members = service.follower_set.filter(user__memberships__workspace=service.workspace_id)
    reachable = members.filter(user__is_active=True).exclude(user__email="").select_related("user")
    return [(each.user, translator(each.language)) for each in reachable]


def _mail(service: Service, user: User, words: Translator, news: str, paragraphs: list[str]) -> None:
    subject = " ".join(f"{service}: {news}".split())
    ending = words.gettext("You follow this service. To stop, open its page in Claudette.")
    body = "\n\n".join(filter(None, [*paragraphs, ending]))
    Mail.objects.create(workspace_id=service.workspace_id, recipient=user, subject=subject, body=body)
