from django import forms

from rationales.rules.drafting import MAX_WORDING


class RulesForm(forms.Form):
    # The checker, not the form, refuses a text that is too long, so that nothing typed is lost.
    text = forms.CharField(required=False, strip=False)
    based_on = forms.IntegerField(min_value=0, required=False)
    note = forms.CharField(max_length=200, required=False)
    reanalyse = forms.BooleanField(required=False)
    wording = forms.CharField(max_length=MAX_WORDING, required=False)

    def clean_text(self) -> str:
        return self.cleaned_data["text"].replace("\r\n", "\n").replace("\r", "\n").rstrip()
