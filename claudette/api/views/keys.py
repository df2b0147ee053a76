"""The page on which owners manage keys and webhooks."""

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from claudette.accounts.access import MemberRequest, owned, posted, requires, scoped
from claudette.accounts.links import site_url
from claudette.accounts.models import Role
from claudette.api import webhooks
from claudette.api.keys import create_key
from claudette.api.models import ApiKey, Event, Scope, Webhook


class KeyForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("The system that will use it."))
    scopes = forms.MultipleChoiceField(
        label=_("It may"),
        choices=Scope.choices,
        initial=[Scope.READ, Scope.WRITE],
        widget=forms.CheckboxSelectMultiple,
    )


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=_("Address"), max_length=2000, widget=forms.URLInput({"placeholder": "https://"})
    )
    events = forms.MultipleChoiceField(
        label=_("Events"),
        choices=[(event, event) for event in Event.values],
        initial=Event.values,
        widget=forms.CheckboxSelectMultiple,
    )


@requires(Role.OWNER)
def keys(request: MemberRequest) -> HttpResponse:
    form = KeyForm(*posted(request))
    if not form.is_valid():
        return _page(request, key_form=form)
    return _page(request, new_key=create_key(request.workspace, **form.cleaned_data, by=request.user))


@requires(Role.OWNER, only="POST")
def revoke(request: MemberRequest, pk: int) -> HttpResponse:
    owned(request, ApiKey, pk).revoke(request.user)
    messages.success(request, _("The key is revoked."))
    return redirect("api:keys")


@requires(Role.OWNER)
def add_webhook(request: MemberRequest) -> HttpResponse:
    form = WebhookForm(*posted(request))
    if form.is_valid():
        try:
            webhook = webhooks.add_webhook(request.workspace, **form.cleaned_data, by=request.user)
            return _page(request, new_webhook=webhook)
        except ValidationError as error:
            form.add_error("url", error)
    return _page(request, webhook_form=form)


@requires(Role.OWNER, only="POST")
def change_webhook(request: MemberRequest, pk: int) -> HttpResponse:
    webhook = owned(request, Webhook, pk)
    if "remove" in request.POST:
        webhooks.remove_webhook(webhook, request.user)
    else:
        webhooks.queue_delivery(webhook, webhooks.TEST_EVENT, {})
    return redirect("api:keys")


def _page(request: MemberRequest, **shown: object) -> HttpResponse:
    hooks = scoped(request.workspace, Webhook).order_by("pk")
    context = {
        "keys": scoped(request.workspace, ApiKey)
        .select_related("created_by")
        .order_by(F("revoked_at").desc(nulls_first=True), "-pk"),
        "webhooks": [(webhook, webhook.deliveries.order_by("pk").last()) for webhook in hooks],
        "key_form": KeyForm(),
        "webhook_form": WebhookForm(),
        "analyze_url": site_url("/api/v1/analyze"),
    }
    return render(request, "api/keys.html", context | shown)
