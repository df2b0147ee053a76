"""Making keys, and letting their holders in."""

import secrets
import threading
import time
from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from ninja.security import HttpBearer

from claudette.accounts import audit, throttle
from claudette.accounts.access import WorkspaceRequest
from claudette.accounts.links import digest_of
from claudette.accounts.models import Workspace
from claudette.api import limits
from claudette.api.models import ApiKey, Scope
from claudette.api.problems import ProblemError

MINUTE = 60
_in_hand: dict[str, tuple[int, float]] = {}  # for each key: requests already paid for, and when they lapse
_locks: dict[str, threading.Lock] = {}


class KeyRequest(WorkspaceRequest):
    """A request that has passed `Key`."""

    auth: ApiKey


@transaction.atomic
def create_key(workspace: Workspace, name: str, scopes: Collection[str], by: User | str) -> str:
    """Returns the key, which cannot be looked up afterwards."""
    secret = "clk_" + secrets.token_hex(24)
    key = ApiKey.objects.create(
        workspace=workspace,
        name=name,
        created_by=by if isinstance(by, User) else None,
        prefix=secret[:12],
        digest=digest_of(secret),
        scopes=[scope for scope in Scope.values if scope in scopes],
    )
    audit.record(workspace, by, "key.created", key.prefix, scopes=key.scopes)
    return secret


class Key(HttpBearer):
    """Lets in keys that have a scope."""

    def __init__(self, scope: Scope) -> None:
        super().__init__()
        self.scope = scope

    def authenticate(self, request: KeyRequest, token: str) -> ApiKey | None:  # type: ignore[override]
        valid = ApiKey.objects.filter(digest=digest_of(token.strip()), revoked_at=None)
        if key := valid.select_related("workspace").first():
            _count_request(key)
            if self.scope not in key.scopes:
                raise ProblemError(
                    403, "scope_missing", f"This call needs a key with the {self.scope} scope."
                )
            request.workspace = key.workspace
        return key


READ, WRITE, DELETE, MANAGE = map(Key, Scope)


def _count_request(key: ApiKey) -> None:
    """Draws on the shared allowance a hundredth at a time, so that most requests write nothing."""
    with _locks.setdefault(key.digest, threading.Lock()):
        left, lapse = _in_hand.get(key.digest, (0, 0))
        if left and time.monotonic() < lapse:
            _in_hand[key.digest] = (left - 1, lapse)
            return
        limit = limits.REQUESTS_PER_MINUTE
        share = max(limit // 100, 1) if limit else 1_000
        if limit and (wait := throttle.spend(f"api:{key.digest}", limit, MINUTE, share)):
            detail = f"A key may make {limit:,} requests a minute. Try again in {wait} s."
            raise ProblemError(429, "rate_limited", detail, {"Retry-After": wait})
        ApiKey.objects.filter(pk=key.pk).update(used_at=timezone.now())
        _in_hand[key.digest] = (share - 1, time.monotonic() + MINUTE)
