from typing import Any

from django import forms
from django.apps import apps
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from claudette.accounts.models import Role, Workspace


class EmailField(forms.EmailField):
    """An account's name is its e-mail address in lower case."""

    def __init__(self) -> None:
        super().__init__(label=_("E-mail address"), max_length=150)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").lower()


class EmailForm(forms.Form):
    email = EmailField()


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(label=_("Role"), choices=Role.choices, coerce=int, initial=Role.ANNOTATOR)


class InvitationForm(RoleForm, EmailForm):
    pass


class SignInForm(auth_forms.AuthenticationForm):
    username = auth_forms.UsernameField(label=_("E-mail address"), max_length=150)
    password = forms.CharField(
        label=_("Password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
    error_messages = auth_forms.AuthenticationForm.error_messages | {
        "invalid_login": _("The address or the password is wrong.")
    }

    def clean_username(self) -> str:
        return self.cleaned_data["username"].lower()


class FirstPasswordForm(auth_forms.SetPasswordForm):
    """For the site's owner, who starts with neither an address nor a password."""

    email = EmailField()
    field_order = ["email"]

    def clean_email(self) -> str:
        if User.objects.filter(username=self.cleaned_data["email"]).exists():
            raise forms.ValidationError(_("Another account has this address."))
        return self.cleaned_data["email"]

    @transaction.atomic
    def save(self, commit: bool = True) -> User:
        # What they wrote bears their name, and under two names they would count as two reviewers.
        for model in apps.get_models():
            if {"user", "author"} <= {field.name for field in model._meta.fields}:
                model._default_manager.filter(user=self.user).update(author=self.cleaned_data["email"])
        self.user.username = self.user.email = self.cleaned_data["email"]
        return super().save(commit)


class WorkspaceForm(forms.ModelForm):
    class Meta:
        model = Workspace
        fields = ["name"]
        labels = {"name": _("Name")}
