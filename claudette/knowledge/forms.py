"""Each form asks for one Amendment."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from django import forms
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from claudette.accounts.models import Workspace
from claudette.analysis.exports.account import by_heading
from claudette.documents.views.guard import reader_language
from claudette.knowledge.catalogue import PARTS, Entry, categories, differences, entries, free_id, states
from claudette.knowledge.editing import Amendment, as_saved
from rationales import PackError, Rationale, dump_pack, parse_pack
from rationales.packs import MAX_PACK_BYTES, MAX_TEXT_CHARACTERS, SAFEGUARD, built_in_of
from rationales.rules.vocabulary import is_reserved

NEW_CATEGORY = "+"
MAX_CLASHES = 500
# Text copied from a PDF has a line break wherever the page ended a line.
_CLAUSE_BREAK = re.compile(r"\n\s*\n|(?<=[.!?])[\"”’)]?[^\S\n]*\n(?!\s*[a-z])")


class AmendmentForm(forms.Form):
    note = forms.CharField(label=_("Note for the history"), max_length=200, required=False)

    def __init__(self, *args: Any, workspace: Workspace, by: str, entry: Entry | None = None, **kwargs: Any):
        super().__init__(*args, **kwargs)
        self.workspace, self.by, self.entry = workspace, by, entry
        self.fields["note"] = self.fields.pop("note")
        self.adapt()

    def adapt(self) -> None:
        """Fits the fields to the workspace and the entry."""

    def amendment(self) -> Amendment:
        """For a valid form. May raise PackError."""
        raise NotImplementedError


class Texts(forms.CharField):
    """Several texts in one box."""

    def __init__(self, rows: int, breaks: re.Pattern[str] = _CLAUSE_BREAK, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": rows}), **options)
        self.breaks = breaks

    def prepare_value(self, value: Any) -> Any:
        return "\n\n".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> tuple[str, ...]:
        marked = self.breaks.sub(lambda found: f"{found[0]}\0", super().clean(value))
        return tuple(" ".join(text.split()) for text in marked.split("\0") if text.strip())


def _prose(label: Any, help_text: Any, required: bool = False) -> forms.CharField:
    box = forms.Textarea({"rows": 3})
    return forms.CharField(
        label=label, help_text=help_text, required=required, max_length=MAX_TEXT_CHARACTERS, widget=box
    )


class RationaleForm(AmendmentForm):
    category = forms.ChoiceField(label=PARTS["category"])
    new_category = forms.CharField(label=_("Name of the new category"), max_length=60, required=False)
    text = _prose(
        _("Why such a clause is unfair"),
        _("One sentence that says what the clause does to the consumer. Reports quote it."),
        required=True,
    )
    level = forms.TypedChoiceField(
        label=PARTS["level"], choices=[(2, _("Potentially unfair")), (3, _("Clearly unfair"))], coerce=int
    )
    examples = Texts(
        7,
        label=_("Example clauses"),
        help_text=_(
            "Put an empty line between them. Five or so, worded differently, work well. "
            "They stay here even if the contract they came from is deleted."
        ),
    )
    counterexamples = Texts(
        3, label=PARTS["counterexamples"], help_text=_("It will not match these, or clauses much like them.")
    )
    legal_basis = Texts(2, re.compile("\n"), label=PARTS["legal_basis"], help_text=_("One citation a line."))
    remedy = _prose(PARTS["remedy"], _("Your house’s own request to the provider."))
    wording = _prose(
        PARTS["wording"],
        _("Your house’s fair clause. {we} and {you} become the contract’s parties, and [30] is a blank."),
    )
    based_on = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def adapt(self) -> None:
        if not self.entry:
            self.catalogue = entries(self.workspace)
            headings = by_heading(categories(self.catalogue), reader_language())
            groups = [(heading, [(each.id, each.name) for each in own]) for heading, own in headings]
            self.fields["category"].choices = [(NEW_CATEGORY, _("A new category")), *groups]  # type: ignore[attr-defined]
            return
        # Findings and judgements name the two together, so a rationale stays in its category.
        del self.fields["category"], self.fields["new_category"]
        if self.entry.rationale.is_safeguard:
            self.fields["text"] = _prose(_("What the safeguard gives"), _("Reports quote it."), required=True)
            for name in ("level", "legal_basis", "remedy", "wording"):
                del self.fields[name]
        elif ground := self.entry.ground:
            for name in ("remedy", "wording"):
                self.fields[name].widget.attrs["placeholder"] = getattr(ground, name)

    def clean_new_category(self) -> str:
        if self.cleaned_data.get("category") != NEW_CATEGORY:
            return ""
        key = slugify(self.cleaned_data["new_category"], allow_unicode=True).replace("-", "_")
        if not key[:1].isalpha():
            raise forms.ValidationError(_("Give it a name that starts with a letter, such as “Hidden fees”."))
        if key == SAFEGUARD or is_reserved(key):
            raise forms.ValidationError(_("Rules use this name for something else. Choose another."))
        return key

    def amendment(self) -> Amendment:
        given, words = self.cleaned_data, self.cleaned_data["text"].split()
        if self.entry:
            start = self.entry.rationale
        else:
            category = given["new_category"] or given["category"]
            for key, entry in self.catalogue.items():
                if entry.rationale.category == category and entry.rationale.text.split() == words:
                    raise PackError(_("%(id)s already says this. Edit that rationale instead.") % {"id": key})
            start = Rationale(free_id(self.workspace, category), category, 2, given["text"], author=self.by)
        author = start.author if words == start.text.split() else self.by
        rationale = replace(start, author=author, **{part: given[part] for part in self._parts})
        return Amendment(put=[rationale], based_on={start.id: given["based_on"] or 0})

    def merge_in(self, newer: Entry) -> list[tuple[str, list[str], list[str]]]:
        """Takes a colleague's changes into the form. Returns what saving it would now change in theirs."""
        seen = states(self.workspace, newer).get(self.cleaned_data["based_on"] or 0, newer).rationale
        merged: dict[str, Any] = {}
        for part in self._parts:
            was, mine, theirs = getattr(seen, part), self.cleaned_data[part], getattr(newer.rationale, part)
            if isinstance(was, tuple):
                dropped = set(was) - (set(mine) & set(theirs))
                merged[part] = tuple(each for each in dict.fromkeys(theirs + mine) if each not in dropped)
            else:
                merged[part] = theirs if str(mine).split() == str(was).split() else mine
        shown = {part: self.fields[part].prepare_value(value) for part, value in merged.items()}
        self.data = shown | {"based_on": newer.number, "note": self.cleaned_data["note"]}
        return differences(newer.rationale, replace(newer.rationale, **merged))

    @property
    def _parts(self) -> list[str]:
        return [part for part in PARTS if part in self.fields and part != "category"]


class RetireForm(AmendmentForm):
    def amendment(self) -> Amendment:
        assert self.entry
        return Amendment(retire=[self.entry.rationale.id])


class Clash(NamedTuple):
    """A pack's rationale that would take the place of work done here."""

    entry: Entry
    given: Rationale
    parts: list[tuple[str, list[str], list[str]]]
    field: str  # names the revision, so that an answer does not hold for a later one
    options: list[tuple[str, Any]]
    answer: str


class ImportForm(AmendmentForm):
    pack = forms.FileField(
        label=_("Rationale pack"),
        required=False,
        widget=forms.FileInput({"accept": ".toml"}),
        help_text=_("A TOML file. Where it differs from your own work, you see both and choose."),
    )
    read = forms.CharField(widget=forms.HiddenInput, required=False)  # the pack, once it has been sent
    clashes: list[Clash]
    unanswered = False

    def amendment(self) -> Amendment:
        file, catalogue = self.cleaned_data["pack"], entries(self.workspace)
        pack = parse_pack(file.read(MAX_PACK_BYTES + 1) if file else self.cleaned_data["read"].encode())
        self.data["read"], self.clashes = dump_pack(pack), []  # type: ignore[index]
        # What an earlier import kept beside ours has another id here.
        copies = {replace(entry.rationale, id="copy") for entry in catalogue.values() if not entry.built_in}
        taken, put, retire, seen = frozenset(each.id for each in pack), [], [], {}
        for given in (as_saved(each, self.by) for each in pack):
            entry, answer = catalogue.get(given.id), "theirs"
            if given.retired and (not entry or entry.retired or entry.rationale.category != given.category):
                continue
            if entry and (given == entry.packed or self._is_copy(given, entry, copies)):
                continue
            if entry and (entry.own or entry.rationale.category != given.category):
                answer = self._ask(entry, given)
            if answer == "both":
                put.append(replace(given, id=free_id(self.workspace, given.category, taken)))
                taken |= {put[-1].id}
            elif answer == "theirs":
                seen[given.id] = entry.number if entry else 0
                retire.append(given.id) if given.retired else put.append(given)
        return Amendment(put, retire, based_on=seen)

    @staticmethod
    def _is_copy(given: Rationale, entry: Entry, copies: set[Rationale]) -> bool:
        return given != entry.rationale and replace(given, id="copy") in copies

    def _ask(self, entry: Entry, given: Rationale) -> str:
        if len(self.clashes) == MAX_CLASHES:
            message = _("It differs from more than %(count)d of your rationales. Import it in parts.")
            self.clashes = []
            raise PackError(message % {"count": MAX_CLASHES})
        options = {"ours": _("Keep ours")}
        if not (given.retired or built_in_of(given) or given == entry.rationale):
            options = {"both": _("Keep both: add the pack’s under a new id")} | options
        if entry.rationale.category == given.category:
            options["theirs"] = _("Retire ours") if given.retired else _("Take the pack’s")
        field = f"choice-{given.id}-{entry.number}"
        if (answer := self.data.get(field, "")) not in options:
            answer, self.unanswered = next(iter(options)), True
        parts = differences(entry.rationale, given)
        self.clashes.append(Clash(entry, given, parts, field, [*options.items()], answer))
        return answer


class SensitivityForm(AmendmentForm):
    high_recall = forms.TypedChoiceField(
        label=_("How readily to flag"),
        choices=[
            (False, _("Balanced: a missed clause and a false alarm count alike.")),
            (True, _("High recall: misses fewer clauses, raises more false alarms, and reads more slowly.")),
        ],
        coerce=lambda value: value == "True",
        widget=forms.RadioSelect,
    )

    def adapt(self) -> None:
        del self.fields["note"]

    def amendment(self) -> Amendment:
        return Amendment(high_recall=self.cleaned_data["high_recall"])
