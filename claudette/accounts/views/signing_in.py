"""The ways in: a password, a one-time link, a reset link and an invitation."""

from typing import cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from claudette.accounts import links, throttle
from claudette.accounts.access import path_in, public
from claudette.accounts.audit import record, record_everywhere
from claudette.accounts.forms import EmailForm, SignInForm
from claudette.accounts.models import Link, Membership, Role

WINDOW_SECONDS = 15 * 60
TRIES_PER_ACCOUNT = 5
TRIES_PER_ADDRESS = 100
RESETS_PER_ACCOUNT = 3
CAME_BY_LINK = "came_by_link"


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"

    def post(self, request: HttpRequest, *args: str, **kwargs: str) -> HttpResponse:
        # Counted before the password is checked, so that guesses sent at once are all counted.
        name = SignInForm.base_fields["username"].to_python(request.POST.get("username", "")) or ""
        return _throttled(request, f"sign-in:{name.lower()}", TRIES_PER_ACCOUNT) or super().post(request)

    def form_valid(self, form: SignInForm) -> HttpResponse:  # type: ignore[override]
        _note_sign_in(cast(User, form.get_user()), "password")
        return super().form_valid(form)


@public
@require_GET
def sign_in_link(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(Link.Purpose.SIGN_IN, token)
    if not (link and link.user and links.use_up(link)):
        return redirect("documents:home") if request.user.is_authenticated else _spent(request)
    login(request, link.user)
    request.session[CAME_BY_LINK] = True
    _note_sign_in(link.user, "link")
    return redirect("documents:home")


@public
def forgot_password(request: HttpRequest) -> HttpResponse:
    form = EmailForm(request.POST or None)
    if settings.SENDS_EMAIL and form.is_valid():
        email = form.cleaned_data["email"]
        if refusal := _throttled(request, f"reset:{email}", RESETS_PER_ACCOUNT):
            return refusal
        # The answer rests on the envelope alone, or a refusal would tell who has an account.
        if links.takes_mail_for(email):
            if user := User.objects.filter(username=email).first():
                links.mail_link(email, *links.reset_wording(), links.issue_reset(user))
            messages.success(request, _("If that address has an account, a link is on its way."))
            return redirect(settings.LOGIN_URL)
        form.add_error(None, _("The e-mail could not be sent. Try later, or ask an owner for a reset link."))
    return render(
        request, "accounts/forgot_password.html", {"form": form, "sends_email": settings.SENDS_EMAIL}
    )


@public
def reset_link(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(Link.Purpose.RESET, token)
    if not (link and link.user):
        return _spent(request)
    form = SetPasswordForm(link.user, request.POST or None)
    if not form.is_valid():
        return render(
            request, "accounts/password.html", {"form": form, "heading": _("Choose a new password")}
        )
    with transaction.atomic():
        if not links.use_up(link):
            return _spent(request)
        user = form.save()
        user.links.filter(workspace=None).delete()
        record_everywhere(user, "member.password_changed")
        _note_sign_in(user, "link")
    login(request, user)
    return redirect("documents:home")


@public
def invitation_link(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(Link.Purpose.INVITATION, token)
    if not (link and link.workspace and link.role):
        return _spent(request)
    # The link alone never opens an account that exists: whoever invites may have seen it.
    account = User.objects.filter(username=link.email).first()
    form = (
        None
        if account
        else SetPasswordForm(User(username=link.email, email=link.email), request.POST or None)
    )
    ready = form.is_valid() if form else request.method == "POST" and request.user == account
    if not ready:
        return render(request, "accounts/invitation.html", {"link": link, "form": form, "account": account})
    with transaction.atomic():
        if not links.use_up(link):
            return _spent(request)
        user = form.save() if form else account
        assert user
        Membership.objects.get_or_create(workspace=link.workspace, user=user, defaults={"role": link.role})
        # A reset link that another workspace's owner holds must not open this workspace too.
        user.links.filter(purpose=Link.Purpose.RESET).delete()
        record(link.workspace, user, "member.joined", user, role=Role(link.role).name.lower())
    login(request, user)
    return redirect(path_in(link.workspace.pk))


def _throttled(request: HttpRequest, key: str, limit: int) -> HttpResponse | None:
    address = f"address:{throttle.client_address(request)}"
    wait = throttle.spend(address, TRIES_PER_ADDRESS, WINDOW_SECONDS) or throttle.spend(
        key, limit, WINDOW_SECONDS
    )
    return throttle.too_many(request, wait) if wait else None


def _note_sign_in(user: User, means: str) -> None:
    throttle.forgive(f"sign-in:{user.username}")
    record_everywhere(user, "member.signed_in", by=means)


def _spent(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/spent_link.html", status=410)
