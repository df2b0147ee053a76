"""What any signed-in person manages: their password and which workspace they are in."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from claudette.accounts.access import MemberRequest, enter_workspace, path_in, public
from claudette.accounts.audit import record_everywhere
from claudette.accounts.forms import FirstPasswordForm, WorkspaceForm
from claudette.accounts.views.signing_in import CAME_BY_LINK
from claudette.accounts.workspaces import create_workspace


@public
@login_required
def account(request: MemberRequest) -> HttpResponse:
    enter_workspace(request)
    kind: type[SetPasswordForm] = PasswordChangeForm
    if not request.user.email:
        kind = FirstPasswordForm
    elif request.session.get(CAME_BY_LINK):  # the link is how a forgotten password is replaced
        kind = SetPasswordForm
    form = kind(request.user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.user.links.filter(workspace=None).delete()
        record_everywhere(request.user, "member.password_changed")
        request.session.pop(CAME_BY_LINK, None)
        messages.success(request, _("Your password is saved, and your other sessions are signed out."))
        return redirect("documents:home")
    return render(request, "accounts/password.html", {"form": form, "heading": _("Your account")})


@public
@login_required
def workspaces(request: MemberRequest) -> HttpResponse:
    enter_workspace(request)
    form = WorkspaceForm(request.POST or None) if request.user.is_superuser else None
    if form and form.is_valid():
        return redirect(path_in(create_workspace(form.cleaned_data["name"], request.user).pk))
    memberships = request.user.memberships.select_related("workspace").order_by("workspace__name")
    return render(request, "accounts/workspaces.html", {"form": form, "memberships": memberships})
