"""Secret links that work once: to sign in, to set a password, or to join a workspace."""

import hashlib
import logging
import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import get_connection, send_mail
from django.core.mail.message import sanitize_address
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from claudette.accounts.access import path_in
from claudette.accounts.models import Link, Membership
from claudette.home import home

logger = logging.getLogger(__name__)
DEFAULT_PORT = 8000
LIFETIMES = {
    Link.Purpose.SIGN_IN: timedelta(days=1),
    Link.Purpose.RESET: timedelta(hours=24),
    Link.Purpose.INVITATION: timedelta(days=7),
}


def site_url(path: str = "", workspace_id: int | None = None) -> str:
    """A full address for e-mails and commands. It never comes from a request's Host header."""
    noted = home() / "address"
    local = noted.read_text() if noted.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
    return (settings.PUBLIC_URL or local) + path_in(workspace_id, path)


def note_port(port: int) -> None:
    """Lets commands in other terminals print links to the running site."""
    (home() / "address").write_text(f"http://127.0.0.1:{port}")


def issue(purpose: Link.Purpose, **fields: Any) -> str:
    token = secrets.token_urlsafe(32)
    Link.objects.create(
        digest=digest_of(token), purpose=purpose, expires_at=timezone.now() + LIFETIMES[purpose], **fields
    )
    return site_url(reverse(f"accounts:{purpose}_link", args=[token]))


def issue_reset(user: User, made_by: User | None = None) -> str:
    """An account has one reset link at a time."""
    user.links.filter(purpose=Link.Purpose.RESET).delete()
    return issue(Link.Purpose.RESET, user=user, made_by=made_by)


def end_links_made_by(membership: Membership) -> None:
    """For somebody who is no longer an owner, and could otherwise let themselves back in."""
    person, workspace = membership.user, membership.workspace
    Link.objects.filter(workspace=workspace, user=person).delete()
    Link.objects.filter(made_by=person, user__memberships__workspace=workspace).delete()


def mail_link(address: str, subject: str, words: str, link: str) -> bool:
    """False if there is no mail server, or it refused."""
    if not settings.SENDS_EMAIL:
        return False
    try:
        send_mail(subject, "\n\n".join([words, link, _("The link works once.")]), None, [address])
    except OSError:
        logger.exception("e-mail not sent")
        return False
    return True


def takes_mail_for(address: str) -> bool:
    """Offers the mail server an envelope, and sends nothing."""
    try:
        sender, to = (sanitize_address(each, "utf-8") for each in (settings.DEFAULT_FROM_EMAIL, address))
        with get_connection() as backend:
            if not (server := getattr(backend, "connection", None)):  # mail goes to a file or the console
                return True
            server.ehlo_or_helo_if_needed()
            replies = [server.mail(sender), server.rcpt(to)]
    except (OSError, ValueError):  # the second for an address that no envelope can hold
        logger.exception("e-mail not sent")
        return False
    if refusals := [code for code, _words in replies if code >= 300]:
        logger.error("e-mail not sent", extra={"fields": {"reply": refusals[0]}})
    return not refusals


def reset_wording() -> tuple[str, str]:
    return _("Your Claudette password"), _("Choose a new password here, within a day:")


def find(purpose: Link.Purpose, token: str) -> Link | None:
    return Link.objects.filter(
        digest=digest_of(token), purpose=purpose, expires_at__gt=timezone.now()
    ).first()


def use_up(link: Link) -> bool:
    """Of two requests that race, only one deletes the row."""
    return Link.objects.filter(pk=link.pk).delete()[0] > 0


def digest_of(secret: str) -> str:
    # Links and keys are long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
