from django import forms

from claudette.api.models import Event, Scope


class KeyForm(forms.Form):
    name = forms.CharField(label="Name", max_length=100, help_text="The system that will use it.")
    scopes = forms.MultipleChoiceField(
        label="It may",
        choices=Scope.choices,
        initial=[Scope.READ, Scope.WRITE],
        widget=forms.CheckboxSelectMultiple,
    )


class WebhookForm(forms.Form):
    url = forms.CharField(
        label="Address", max_length=2000, widget=forms.URLInput({"placeholder": "https://"})
    )
    events = forms.MultipleChoiceField(
        label="Events",
        choices=[(event, event) for event in Event.values],
        initial=Event.values,
        widget=forms.CheckboxSelectMultiple,
    )
