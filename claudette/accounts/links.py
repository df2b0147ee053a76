"""Secret links that work once: to sign in, to set a password, or to join a workspace."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from claudette.accounts.access import path_in
from claudette.accounts.models import Link
from claudette.home import home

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
        digest=_digest(token), purpose=purpose, expires_at=timezone.now() + LIFETIMES[purpose], **fields
    )
    return site_url(reverse(f"accounts:{purpose}_link", args=[token]))


def find(purpose: Link.Purpose, token: str) -> Link | None:
    return Link.objects.filter(digest=_digest(token), purpose=purpose, expires_at__gt=timezone.now()).first()


def use_up(link: Link) -> bool:
    """Of two requests that race, only one deletes the row."""
    return Link.objects.filter(pk=link.pk).delete()[0] > 0


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
