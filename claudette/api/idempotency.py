import hashlib
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction

from claudette.api.keys import KeyRequest
from claudette.api.models import FirstAnswer
from claudette.api.problems import ProblemError

KEPT = timedelta(days=7)


def once(
    request: KeyRequest, key: str, fingerprint: Callable[[], str], act: Callable[[], str]
) -> tuple[str, dict[str, str]]:
    """Acts once for each `Idempotency-Key`. Returns the first answer, and headers for the response.

    The key is stored in the transaction that acts. So a request that races waits on the key's unique
    index and then finds the answer, and one that is cut off leaves the key unused.
    """
    if not key:
        return act(), {}
    asked = _digest(f"{request.path} {fingerprint()}")
    with transaction.atomic():
        reply, first = FirstAnswer.objects.get_or_create(
            workspace=request.workspace, key=_digest(key), defaults={"request": asked}
        )
        if first:
            reply.answer = act()
            reply.save(update_fields=["answer"])
    if reply.request != asked:
        detail = "This Idempotency-Key was used for a different request. Give each request its own key."
        raise ProblemError(409, "idempotency_key_reused", detail)
    return reply.answer, {} if first else {"Idempotent-Replayed": "true"}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
