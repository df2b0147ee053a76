from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from claudette.accounts.access import scoped
from claudette.accounts.audit import record
from claudette.accounts.models import Workspace
from claudette.documents.forms import address_field
from claudette.portfolio.heatmap import Topic, topic_named
from claudette.portfolio.models import Service
from claudette.portfolio.search import Query
from claudette.portfolio.versions import queue_check
from claudette.reading import SUFFIXES, limits


class ServiceForm(forms.ModelForm):
    url = address_field(label=_("Address of the terms"))
    check_every_days = forms.TypedChoiceField(
        label=_("Check for changes"),
        choices=[("", _("Only when I ask")), *Service.INTERVALS],
        coerce=int,
        empty_value=None,
        required=False,
    )

    class Meta:
        model = Service
        fields = ["name", "url", "check_every_days"]

    def __init__(self, *args: Any, workspace: Workspace, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.workspace = workspace

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if scoped(self.instance.workspace, Service).filter(name__iexact=name).exclude(pk=self.instance.pk):
            raise forms.ValidationError(_("There is already a service with this name."))
        return name

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("check_every_days") and self.cleaned_data.get("url") == "":
            self.add_error("url", _("Checks need the address of the terms."))

    @transaction.atomic
    def store(self, by: User | str) -> Service:
        """Saves it, and fetches its terms if the address is new. A person follows what they create."""
        is_new = self.instance.pk is None
        service = self.save()
        if is_new and isinstance(by, User):
            service.follow(by)
        if "url" in self.changed_data:
            Service.objects.filter(pk=service.pk).update(check_error="")
            service.checks.all().delete()  # one under way would file the old address's terms
            if service.url:
                queue_check(service)
        record(service.workspace, by, "service.created" if is_new else "service.changed", service.pk)
        return service


class DatedForm(forms.Form):
    date = forms.DateField(
        label=_("Date of these terms"),
        initial=timezone.localdate,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )


class VersionForm(DatedForm):
    file = forms.FileField(label=_("File"), widget=forms.FileInput({"accept": ",".join(sorted(SUFFIXES))}))
    field_order = ["file", "date"]

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > limits.MAX_BYTES:
            message = _("A file may have up to %(count)d MB.")
            raise forms.ValidationError(message % {"count": limits.MAX_BYTES // limits.MEGABYTE})
        return self.cleaned_data["file"]


class FilingForm(DatedForm):
    service = forms.CharField(
        label=_("Service"),
        max_length=200,
        help_text=_("Choose one, or type a new name."),
        widget=forms.TextInput({"list": "services", "autocomplete": "off", "autofocus": True}),
    )
    field_order = ["service", "date"]


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    category = forms.CharField(required=False)
    rationale = forms.CharField(required=False)
    level = forms.IntegerField(required=False, min_value=2, max_value=3)
    document = forms.UUIDField(required=False)
    earlier = forms.BooleanField(required=False)
    before = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)

    def query(self, headings: list[Topic]) -> Query:
        data = self.cleaned_data
        topic = topic_named(data["category"], headings)
        categories = topic.categories if topic else list(filter(None, [data["category"]]))
        return Query(
            data["q"], categories, data["rationale"], data["level"] or 0, data["document"], data["earlier"]
        )
