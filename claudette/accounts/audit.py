import logging

from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from claudette.accounts.models import AuditEvent, Role, Workspace

logger = logging.getLogger(__name__)
ACTIONS = {
    "batch.cancelled": _("Cancelled a batch"),
    "batch.created": _("Sent a batch"),
    "batch.deleted": _("Deleted a batch"),
    "document.added": _("Added a document"),
    "document.deleted": _("Deleted a document"),
    "document.reanalysed": _("Analysed a document again"),
    "document.renamed": _("Renamed a document"),
    "document.signed_off": _("Signed off a document"),
    "documents.reanalysed": _("Analysed the documents again"),
    "draft.discarded": _("Discarded a draft"),
    "draft.started": _("Started a draft"),
    "invitation.withdrawn": _("Withdrew an invitation"),
    "judgements.deleted": _("Deleted judgements"),
    "judgements.exported": _("Exported judgements"),
    "judgements.imported": _("Imported judgements"),
    "key.created": _("Created an API key"),
    "key.revoked": _("Revoked an API key"),
    "member.invited": _("Invited somebody"),
    "member.joined": _("Joined the workspace"),
    "member.password_changed": _("Changed their password"),
    "member.removed": _("Removed somebody"),
    "member.reset_link": _("Made a reset link"),
    "member.role_changed": _("Changed a role"),
    "member.signed_in": _("Signed in"),
    "model.promoted": _("Made a model live"),
    "rationale.retired": _("Retired a rationale"),
    "rationale.saved": _("Saved a rationale"),
    "review.planned": _("Changed the review plan"),
    "rules.saved": _("Saved the rules"),
    "ruling.made": _("Ruled on a disagreement"),
    "sensitivity.set": _("Set the sensitivity"),
    "service.changed": _("Changed a service"),
    "service.created": _("Added a service"),
    "service.deleted": _("Deleted a service"),
    "training.automated": _("Changed automatic retraining"),
    "training.cancelled": _("Cancelled retraining"),
    "training.started": _("Started retraining"),
    "version.added": _("Filed a version"),
    "version.removed": _("Removed a version"),
    "webhook.created": _("Added a webhook"),
    "webhook.deleted": _("Removed a webhook"),
    "workspace.created": _("Created the workspace"),
}
# The names and values of details. Others are shown as they were recorded.
_WORDS = {role.name.lower(): role.label for role in Role} | {
    "by": _("by"),
    "clauses": _("clauses"),
    "count": _("documents"),
    "judgements": _("judgements"),
    "link": _("link"),
    "password": _("password"),
    "replaced": _("in place of version"),
    "revision": _("revision"),
    "role": _("role"),
    "scopes": _("scopes"),
    "service": _("service"),
    "True": _("yes"),
    "False": _("no"),
    "None": _("none"),
}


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


def record_everywhere(user: User, action: str, **details: object) -> None:
    """For what concerns an account, and so each of its workspaces."""
    for membership in user.memberships.select_related("workspace"):
        record(membership.workspace, user, action, **details)


def describe(event: AuditEvent) -> tuple[str, str]:
    """What was done, and the details, in words."""
    details = (f"{_in_words(name)}: {_in_words(value)}" for name, value in event.details.items())
    return str(ACTIONS.get(event.action) or _in_words(event.action.replace(".", " "))), "; ".join(details)


def _in_words(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_in_words, value))
    return str(_WORDS.get(str(value)) or value).replace("_", " ")
