"""What a workspace's owners manage: its people and its audit log."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from claudette.accounts import links
from claudette.accounts.access import MemberRequest, owned, page_of, path_in, requires, scoped, search_words
from claudette.accounts.audit import ACTIONS, describe, record
from claudette.accounts.forms import InvitationForm, RoleForm
from claudette.accounts.models import AuditEvent, Link, Membership, Role


@requires(Role.OWNER)
def people(request: MemberRequest) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if not form.is_valid():
        return _page(request, form)
    email, role = form.cleaned_data["email"], Role(form.cleaned_data["role"])
    if scoped(request.workspace, Membership).filter(user__username=email).exists():
        form.add_error("email", _("This person is already a member."))
        return _page(request, form)
    _invitations(request).filter(email=email).delete()
    link = links.issue(
        Link.Purpose.INVITATION, workspace=request.workspace, user=request.user, email=email, role=role
    )
    record(request.workspace, request.user, "member.invited", email, role=role.name.lower())
    words = _("%(person)s invites you to the workspace “%(workspace)s”. Join within a week:")
    words %= {"person": request.user, "workspace": request.workspace}
    return _hand_over(request, email, _("An invitation to Claudette"), words, link)


@requires(Role.OWNER, only="POST")
def withdraw_invitation(request: MemberRequest, pk: int) -> HttpResponse:
    invitation = get_object_or_404(_invitations(request), pk=pk)
    invitation.delete()
    record(request.workspace, request.user, "invitation.withdrawn", invitation.email)
    return redirect("accounts:people")


@requires(Role.OWNER)
@transaction.atomic
def change_member(request: MemberRequest, pk: int) -> HttpResponse:
    """Shows what a removal would end, and carries out a removal or a change of role."""
    # Locking the owners keeps two of them from removing each other at the same moment.
    members = scoped(request.workspace, Membership)
    owners = list(members.filter(role=Role.OWNER).select_for_update().order_by("pk"))
    member, form = get_object_or_404(members, pk=pk), RoleForm(request.POST)
    role = Role(form.cleaned_data["role"] if form.is_valid() else member.role)
    removing = request.method != "POST" or "remove" in request.POST
    names = {"person": member.user, "role": role.label}
    if removing or member.role == Role.OWNER != role:
        if owners == [member]:
            messages.error(request, _("A workspace needs an owner. Make somebody else an owner first."))
            return redirect("accounts:people")
        keys = member.user.api_keys.filter(workspace=request.workspace, revoked_at=None).order_by("pk")
        if request.method != "POST" or (keys and not removing and "keys_seen" not in request.POST):
            context = {"member": member, "keys": keys, "role": None if removing else role}
            return render(request, "accounts/step_down.html", context)
        links.end_links_made_by(member)
        for key in keys:
            if key.prefix not in request.POST.getlist("keep"):
                key.revoke(request.user)
    if removing:
        member.delete()
        record(request.workspace, request.user, "member.removed", member.user)
        messages.success(request, _("%(person)s was removed.") % names)
    else:
        members.filter(pk=pk).update(role=role)
        record(request.workspace, request.user, "member.role_changed", member.user, role=role.name.lower())
        messages.success(request, _("%(person)s now has the %(role)s role.") % names)
    if member.user == request.user:
        return redirect(path_in(None if removing else request.workspace.pk))
    return redirect("accounts:people")


@requires(Role.OWNER, only="POST")
def reset_member(request: MemberRequest, pk: int) -> HttpResponse:
    user = owned(request, Membership, pk).user
    theirs = request.user.memberships.filter(role=Role.OWNER).values("workspace")
    if user.is_superuser or user.memberships.exclude(workspace__in=theirs).exists():
        raise PermissionDenied(
            _(
                "This account reaches beyond the workspaces you own, and its reset link would too. "
                "Whoever runs the site can print a link with: claudette login-link --email %(address)s"
            )
            % {"address": user}
        )
    link = links.issue_reset(user, made_by=request.user)
    record(request.workspace, request.user, "member.reset_link", user)
    return _hand_over(request, user.email, *links.reset_wording(), link)


@requires(Role.OWNER)
def audit(request: MemberRequest) -> HttpResponse:
    events = scoped(request.workspace, AuditEvent).order_by("-id")
    for word in search_words(request):
        worded = [action for action, wording in ACTIONS.items() if word.casefold() in wording.casefold()]
        events = events.filter(
            Q(actor__icontains=word)
            | Q(action__icontains=word)
            | Q(target__icontains=word)
            | Q(action__in=worded)
        )
    page = page_of(request, events, 100)
    rows = [(event, *describe(event)) for event in page]
    return render(request, "accounts/audit.html", {"page": page, "rows": rows})


def _hand_over(request: MemberRequest, email: str, subject: str, words: str, link: str) -> HttpResponse:
    if links.mail_link(email, subject, words, link):
        messages.success(request, _("A link was sent to %(address)s.") % {"address": email})
        return redirect("accounts:people")
    return _page(request, InvitationForm(), link=link, recipient=email)


def _invitations(request: MemberRequest) -> QuerySet[Link]:
    return scoped(request.workspace, Link).filter(expires_at__gt=timezone.now())


def _page(request: MemberRequest, form: InvitationForm, **more: str) -> HttpResponse:
    context = {
        "form": form,
        "roles": Role.choices,
        "members": scoped(request.workspace, Membership)
        .select_related("user")
        .order_by("-role", "user__username"),
        "invitations": _invitations(request).order_by("email"),
    }
    return render(request, "accounts/people.html", context | more)
