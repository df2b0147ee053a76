"""The offer to analyse again the documents whose reports are older than what the workspace knows."""

from typing import Any

from django import template
from django.db.models import Q, QuerySet

from claudette.accounts.access import MemberRequest, scoped
from claudette.accounts.models import Role, Workspace
from claudette.documents.configuration import current_configuration
from claudette.documents.models import Analysis, Document
from claudette.documents.reports import readable
from claudette.leases.models import UNDER_WAY

register = template.Library()


def outdated_documents(workspace: Workspace) -> QuerySet[Document]:
    """Those already queued to be analysed again are left out."""
    configuration = current_configuration(workspace)
    pending = scoped(workspace, Analysis).filter(state__in=UNDER_WAY, for_comparison=False)
    queued = pending.filter(configuration=configuration).values("document")
    # The first release did not record itself, and checked fewer categories.
    older = ~Q(current__configuration=configuration) | Q(current__release="")
    return readable(workspace).filter(older).exclude(pk__in=queued)


@register.inclusion_tag("knowledge/outdated.html")
def offer_to_reanalyse(request: MemberRequest) -> dict[str, Any]:
    count = outdated_documents(request.workspace).count() if request.role >= Role.EXPERT else 0
    return {"count": count, "back": request.get_full_path()}
