from typing import Any

from django import template

from claudette.accounts.access import MemberRequest
from claudette.accounts.models import Role
from claudette.knowledge.outdated import outdated_documents

register = template.Library()


@register.inclusion_tag("knowledge/outdated.html")
def offer_to_reanalyse(request: MemberRequest) -> dict[str, Any]:
    count = outdated_documents(request.workspace).count() if request.role >= Role.EXPERT else 0
    return {"count": count, "back": request.get_full_path()}
