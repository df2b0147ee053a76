"""Stored documents whose reports are older than what the workspace now knows."""

from django.db.models import QuerySet

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.documents.configuration import current_configuration
from claudette.documents.models import Analysis, Document
from claudette.documents.reports import readable
from claudette.leases.models import State


def outdated_documents(workspace: Workspace) -> QuerySet[Document]:
    """Those already queued to be analysed again are left out."""
    configuration = current_configuration(workspace)
    pending = scoped(workspace, Analysis).filter(
        state__in=[State.QUEUED, State.RUNNING], for_comparison=False
    )
    queued = pending.filter(configuration=configuration).values("document")
    return readable(workspace).exclude(current__configuration=configuration).exclude(pk__in=queued)
