"""Each form asks for one Change."""

from typing import Any

from django import forms
from django.utils.text import slugify

from claudette.accounts.models import Workspace
from claudette.knowledge.catalogue import Entry, categories, entries, free_id
from claudette.knowledge.changes import Change
from rationales import LEVEL_NAMES, PackError, Rationale, parse_pack
from rationales.packs import MAX_PACK_BYTES, MAX_TEXT_CHARACTERS

NEW_CATEGORY = "+"


class ChangeForm(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.fields["note"] = forms.CharField(label="Note for the history", max_length=200, required=False)

    def change(self) -> Change:
        """For a valid form. May raise PackError."""
        raise NotImplementedError


class Lines(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> tuple[str, ...]:
        return tuple(line for line in super().clean(value).split("\n") if line.strip())


class RationaleForm(ChangeForm):
    category = forms.ChoiceField()
    new_category = forms.CharField(label="Name of the new category", max_length=60, required=False)
    text = forms.CharField(
        label="Why such a clause is unfair",
        max_length=MAX_TEXT_CHARACTERS,
        widget=forms.Textarea({"rows": 3}),
        help_text="One sentence that says what the clause does to the consumer. Reports quote it.",
    )
    level = forms.TypedChoiceField(
        choices=[(level, LEVEL_NAMES[level].capitalize()) for level in (2, 3)], coerce=int, initial=2
    )
    examples = Lines(
        label="Example clauses",
        required=False,
        widget=forms.Textarea({"rows": 8}),
        help_text="One a line; five or so, worded differently, work well. "
        "They stay with the rationale even if the contract they came from is deleted.",
    )
    legal_basis = Lines(required=False, widget=forms.Textarea({"rows": 2}), help_text="One citation a line.")
    based_on = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, workspace: Workspace, entry: Entry | None, by: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.workspace, self.entry, self.by = workspace, entry, by
        if entry:  # findings and judgements name the two together, so a rationale stays in its category
            del self.fields["category"], self.fields["new_category"]
        else:
            self.catalogue = entries(workspace)
            choices = [(key, category.name) for key, category in categories(self.catalogue).items()]
            self.fields["category"] = forms.ChoiceField(choices=[(NEW_CATEGORY, "A new category"), *choices])

    def clean_new_category(self) -> str:
        if self.cleaned_data.get("category") != NEW_CATEGORY:
            return ""
        key = slugify(self.cleaned_data["new_category"]).replace("-", "_")
        if not key[:1].isalpha():
            raise forms.ValidationError("Give it a name that starts with a letter, such as “Auto renewal”.")
        return key

    def change(self) -> Change:
        given = self.cleaned_data
        if self.entry:
            old = self.entry.rationale
            key, category = old.id, old.category
            author = old.author if given["text"].split() == old.text.split() else self.by
        else:
            category = given["new_category"] or given["category"]
            self._refuse_twin(category)
            key, author = free_id(self.workspace, category), self.by
        wording = {name: given[name] for name in ("level", "text", "examples", "legal_basis")}
        rationale = Rationale(key, category, author=author, **wording)
        return Change(put=[rationale], based_on={key: given["based_on"] or 0})

    def _refuse_twin(self, category: str) -> None:
        """A double click would otherwise save two."""
        for key, entry in self.catalogue.items():
            same = entry.rationale.text.split() == self.cleaned_data["text"].split()
            if same and entry.rationale.category == category:
                raise PackError(f"{key} already says this. Edit that rationale instead.")


class RetireForm(ChangeForm):
    def __init__(self, *args: Any, entry: Entry, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.entry = entry

    def change(self) -> Change:
        return Change(retire=[self.entry.rationale.id])


class ImportForm(ChangeForm):
    pack = forms.FileField(
        label="Rationale pack",
        widget=forms.FileInput({"accept": ".toml"}),
        help_text="A TOML file. A rationale whose id is already here is replaced, and its history is kept.",
    )

    def change(self) -> Change:
        return Change(put=parse_pack(self.cleaned_data["pack"].read(MAX_PACK_BYTES + 1)))


class SensitivityForm(ChangeForm):
    high_recall = forms.TypedChoiceField(
        label="How readily to flag",
        choices=[
            (False, "Balanced: a missed clause and a false alarm count alike."),
            (True, "High recall: misses fewer clauses, raises more false alarms, and reads more slowly."),
        ],
        coerce=lambda value: value == "True",
        widget=forms.RadioSelect,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["note"]

    def change(self) -> Change:
        return Change(high_recall=self.cleaned_data["high_recall"])
