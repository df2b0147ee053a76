"""The one place that decides who sees what."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, resolve_url
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from claudette.accounts.models import Membership, Role, Workspace

M = TypeVar("M", bound=Model)
View = Callable[..., HttpResponseBase]
SESSION_KEY = "workspace"


class MemberRequest(HttpRequest):
    """A request that has passed `requires`."""

    user: User
    workspace: Workspace
    role: Role
    htmx: HtmxDetails


def requires(role: Role) -> Callable[[View], View]:
    """Lets in members of the current workspace who have at least this role."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: MemberRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return ask_to_sign_in(request)
            if not enter_workspace(request):
                return redirect("accounts:workspaces")
            check_role(request, role)
            return view(request, *args, **kwargs)

        guarded.required_role = role  # type: ignore[attr-defined]
        return guarded

    return decorate


def public(view: View) -> View:
    """Marks a view that strangers may reach, or that checks access by itself."""
    view.required_role = None  # type: ignore[attr-defined]
    return view


def check_role(request: MemberRequest, role: Role) -> None:
    if request.role < role:
        raise PermissionDenied(
            f"This needs the {role.label} role, and you have the {request.role.label} role."
        )


def scoped(workspace: Workspace, model: type[M], through: str = "workspace") -> QuerySet[M]:
    """The rows that belong to a workspace. Every lookup for a page or an API call starts here."""
    return model._default_manager.filter(**{through: workspace})


def enter_workspace(request: Any, wanted: int | None = None) -> bool:
    """Sets `request.workspace` and `request.role`, moving to the wanted workspace if it is the user's."""
    if not request.user.is_authenticated:
        return False
    memberships = Membership.objects.filter(user=request.user).select_related("workspace").order_by("pk")
    by_workspace = {membership.workspace_id: membership for membership in memberships}
    choices = [wanted, request.session.get(SESSION_KEY), *by_workspace]
    membership = next((by_workspace[choice] for choice in choices if choice in by_workspace), None)
    if membership is None:
        return False
    if membership.workspace_id == wanted != request.session.get(SESSION_KEY):
        request.session[SESSION_KEY] = wanted
    request.workspace, request.role = membership.workspace, Role(membership.role)
    return True


def ask_to_sign_in(request: MemberRequest) -> HttpResponse:
    if request.htmx:  # or the sign-in page would land inside the page that asked
        return HttpResponseClientRedirect(resolve_url("accounts:sign_in"))
    return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")


def search_words(request: HttpRequest) -> list[str]:
    """The words of a search box named `q`, in a form and number that any database takes."""
    return request.GET.get("q", "").replace("\0", " ")[:200].split()[:10]
