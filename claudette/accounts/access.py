"""The one place that decides who sees what, and in which workspace.

A page's address names its workspace, as in `/w/7/people/`. The URL tables know nothing of that: the prefix is
taken off here, and `reverse` puts it back on every link and form.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import set_script_prefix
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from claudette.accounts.models import Membership, Role, Workspace

M = TypeVar("M", bound=Model)
View = Callable[..., HttpResponseBase]
Method = Literal["GET", "POST"]
LAST_OPENED = "workspace"  # in the session; only an address that names no workspace goes by it
_PREFIX = re.compile(r"^/w/([0-9]{1,18})(?=/)")


class WorkspaceRequest(HttpRequest):
    """A request from a member or with a key."""

    workspace: Workspace


class MemberRequest(WorkspaceRequest):
    """A request that has passed `requires`."""

    user: User
    named_workspace: int | None
    role: Role
    htmx: HtmxDetails


def read_workspace(get_response: View) -> View:
    """Middleware that takes the workspace off the address."""

    def middleware(request: MemberRequest) -> HttpResponseBase:
        named = _PREFIX.match(request.path_info)
        request.named_workspace = int(named[1]) if named else None
        request.path_info = path_in(None, request.path_info)
        try:
            return get_response(request)
        finally:
            set_script_prefix("/")

    return middleware


def path_in(workspace_id: int | None, path: str = "/") -> str:
    """The same page in that workspace, or in none."""
    return (f"/w/{workspace_id}" if workspace_id else "") + _PREFIX.sub("", path)


def requires(role: Role, only: Method | None = None) -> Callable[[View], View]:
    """Lets in members of the address's workspace who have at least this role, and use the `only` method."""

    def decorate(view: View) -> View:
        view = {"GET": require_safe, "POST": require_POST}[only](view) if only else view

        @wraps(view)
        def guarded(request: MemberRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return ask_to_sign_in(request)
            memberships = _memberships(request)
            if not memberships:
                return _not_a_member(request)

            def answer(membership: Membership) -> HttpResponseBase:
                _enter(request, membership)
                check_role(request, role)
                return view(request, *args, **kwargs)

            if request.named_workspace is None:
                return _for_unnamed(request, memberships, answer, names_a_thing=bool(args or kwargs))
            if not request.htmx and request.session.get(LAST_OPENED) != request.named_workspace:
                request.session[LAST_OPENED] = request.named_workspace
            return answer(memberships[0])

        guarded.required_role = role  # type: ignore[attr-defined]
        return guarded

    return decorate


def public(view: View) -> View:
    """Marks a view that strangers may reach, or that checks access by itself."""
    view.required_role = None  # type: ignore[attr-defined]
    return view


def check_role(request: MemberRequest, role: Role) -> None:
    if request.role < role:
        reason = _("This needs the %(needed)s role, and you have the %(held)s role.")
        raise PermissionDenied(reason % {"needed": role.label, "held": request.role.label})


def scoped(workspace: Workspace, model: type[M], through: str = "workspace") -> QuerySet[M]:
    """The rows that belong to a workspace. Every lookup for a page or an API call starts here."""
    return model._default_manager.filter(**{through: workspace})


def owned(request: WorkspaceRequest, model: type[M], pk: object) -> M:
    """The row with this id. Another workspace's is as missing as one that never was."""
    return get_object_or_404(scoped(request.workspace, model), pk=pk)


def enter_workspace(request: Any) -> None:
    """For a public page: gives a member the workspace's menus."""
    if request.user.is_authenticated and (memberships := _memberships(request)):
        _enter(request, memberships[0])


def ask_to_sign_in(request: MemberRequest) -> HttpResponse:
    if request.method == "GET" and not request.htmx:
        return redirect_to_login(request.get_full_path())
    response = redirect_to_login(previous_page(request))
    # Or the sign-in page would land inside the page that asked.
    return HttpResponseClientRedirect(response.url) if request.htmx else response


def stale_form(request: MemberRequest, reason: str = "") -> HttpResponse:
    """Answers a form that failed the CSRF check, as it does when the cookies have run out."""
    needs_member = request.resolver_match and getattr(request.resolver_match.func, "required_role", None)
    if not request.user.is_authenticated and (needs_member or request.named_workspace):
        return ask_to_sign_in(request)
    advice = _("This form is out of date, or cookies are blocked. Go back, reload the page and try again.")
    return render(request, "403.html", {"exception": advice}, status=403)


def previous_page(request: MemberRequest) -> str:
    """The page of this site that sent a form or asked for a fragment."""
    address = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(address, request.get_host()):
        return path_in(request.named_workspace)
    return urlsplit(address)._replace(scheme="", netloc="").geturl()


def posted(request: HttpRequest) -> tuple[Any, Any]:
    """A form's data and files, which bind it if one was sent."""
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


def search_words(request: HttpRequest) -> list[str]:
    """The words of a search box named `q`, in a form and number that any database takes."""
    return request.GET.get("q", "").replace("\0", " ")[:200].split()[:10]


def page_of(request: HttpRequest, rows: Any, size: int) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def _memberships(request: MemberRequest) -> list[Membership]:
    """Those that the address may mean, the likeliest first."""
    found = request.user.memberships.select_related("workspace").order_by("pk")
    if request.named_workspace is not None:
        return list(found.filter(workspace=request.named_workspace))
    return sorted(found, key=lambda each: each.workspace_id != request.session.get(LAST_OPENED))


def _enter(request: MemberRequest, membership: Membership) -> None:
    request.workspace, request.role = membership.workspace, Role(membership.role)
    set_script_prefix(path_in(membership.workspace_id))


def _not_a_member(request: MemberRequest) -> HttpResponse:
    if request.named_workspace is None:
        return redirect("accounts:workspaces")
    return render(request, "accounts/not_a_member.html", status=404)


def _for_unnamed(
    request: MemberRequest,
    memberships: list[Membership],
    answer: Callable[[Membership], HttpResponseBase],
    names_a_thing: bool,
) -> HttpResponseBase:
    """For an address without a workspace, such as `/` or a bookmark. Nothing is ever changed on a guess."""
    reading = request.method in ("GET", "HEAD")
    if len(memberships) == 1 and not (reading and "text/html" in request.headers.get("Accept", "")):
        return answer(memberships[0])
    if not reading:
        raise PermissionDenied(_("This form does not say which workspace it is for. Open its page again."))
    chosen = memberships[0]
    for membership in memberships if names_a_thing and len(memberships) > 1 else ():
        with suppress(Http404, PermissionDenied):  # only the view knows whose thing it is
            answer(membership)
            chosen = membership
            break
    # So that a browser's reloads, bookmarks and forms stay in this workspace.
    return redirect(path_in(chosen.workspace_id, request.get_full_path()))
