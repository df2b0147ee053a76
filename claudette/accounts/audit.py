import logging

from django.contrib.auth.models import User

from claudette.accounts.models import AuditEvent, Workspace

logger = logging.getLogger(__name__)


def record(
    workspace: Workspace | None, actor: User | str | None, action: str, target: object = "", **details: object
) -> None:
    """Notes who did what, such as `record(workspace, user, "document.deleted", document.pk)`.

    The log outlives documents, so pass ids and counts, and never contract text or a document's name.
    """
    AuditEvent.objects.create(
        workspace=workspace,
        actor=str(actor or "system")[:200],
        action=action,
        target=str(target)[:200],
        details=details,
    )
    logger.info(action, extra={"fields": {"workspace": workspace.pk if workspace else None}})
