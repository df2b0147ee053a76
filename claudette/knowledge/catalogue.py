"""A workspace's rationales and safeguards: the built-in ones, overlaid with its own revisions."""

from dataclasses import dataclass
from itertools import count, pairwise

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.analysis.exports.presenting import category_in
from claudette.documents.configuration import latest_revisions
from claudette.documents.views.guard import reader_language
from claudette.knowledge.models import Revision
from rationales import GROUNDS, Category, Citation, Rationale, category_named, legal_basis
from rationales.catalogue import Ground, Needs
from rationales.packs import Retirement, built_in_of, shipped
from rationales.translations import translated_level_name, translated_rationale, translated_safeguard

PARTS = {
    "category": gettext_lazy("Category"),
    "text": gettext_lazy("Text"),
    "level": gettext_lazy("Level"),
    "examples": gettext_lazy("Examples"),
    "counterexamples": gettext_lazy("Counterexamples"),
    "legal_basis": gettext_lazy("Legal basis"),
    "needs": gettext_lazy("Safeguards needed"),
    "remedy": gettext_lazy("What to ask for"),
    "wording": gettext_lazy("Suggested wording"),
    "author": gettext_lazy("Credit"),
}


@dataclass(frozen=True)
class Entry:
    rationale: Rationale
    revision: Revision | None = None

    @property
    def number(self) -> int:
        return self.revision.number if self.revision else 0

    @property
    def retired(self) -> bool:
        return bool(self.revision and self.revision.retired)

    @property
    def packed(self) -> Rationale:
        return Retirement(**vars(self.rationale)) if self.retired else self.rationale

    @property
    def shipped(self) -> Rationale | None:
        return built_in_of(self.rationale)

    @property
    def built_in(self) -> bool:
        return self.shipped is not None

    @property
    def own(self) -> bool:
        """Written, edited or retired in this workspace."""
        return self.packed != self.shipped

    @property
    def ground(self) -> Ground | None:
        return GROUNDS.get(self.rationale.id) if self.built_in else None

    @property
    def category(self) -> Category:
        return category_in(self.rationale.category, reader_language())

    @property
    def text(self) -> str:
        translated = translated_safeguard if self.rationale.is_safeguard else translated_rationale
        return translated(self.rationale.id, self.rationale.text, reader_language())

    @property
    def source(self) -> str:
        """Whose words these are."""
        if not self.shipped or self.shipped.text != self.rationale.text:
            return self.rationale.author
        by_experts = self.ground and self.ground.by_experts
        return _("Legal experts’ ground, model-worded") if by_experts else _("Model-written")

    @property
    def law(self) -> list[Citation]:
        built_in = legal_basis(self.rationale.id, reader_language()) if self.ground else ()
        own = [Citation(label, "") for label in self.rationale.legal_basis]
        return [*built_in, *own] or [*self.category.legal_basis]

    @property
    def needs(self) -> Needs:
        return self.rationale.needs or (self.ground.needs if self.ground else ())

    def get_absolute_url(self) -> str:
        return reverse("knowledge:detail", args=[self.rationale.id])


def entries(workspace: Workspace) -> dict[str, Entry]:
    """Every one by id, retired ones included."""
    return {key: Entry(rationale) for key, rationale in shipped().items()} | {
        revision.rationale_id: Entry(revision.rationale, revision) for revision in latest_revisions(workspace)
    }


def categories(catalogue: dict[str, Entry]) -> dict[str, Category]:
    keys = (entry.rationale.category for entry in catalogue.values() if not entry.rationale.is_safeguard)
    return {key: category_named(key) for key in keys}


def free_id(workspace: Workspace, category: str, avoiding: frozenset[str] = frozenset()) -> str:
    """Named after the category and not its code, so that no future built-in can have it."""
    taken = {*avoiding, *scoped(workspace, Revision).values_list("rationale_id", flat=True)}
    return next(key for number in count(1) if (key := f"{category}-{number}") not in taken)


def differences(old: Rationale, new: Rationale) -> list[tuple[str, list[str], list[str]]]:
    """Each part that differs: its name, and the lines that only the old and only the new one has."""

    def lines(rationale: Rationale, part: str) -> list[str]:
        value = getattr(rationale, part)
        value = translated_level_name(value, reader_language()) if part == "level" else value
        values = value if isinstance(value, tuple) else [value]
        return [" + ".join(each) if isinstance(each, tuple) else str(each) for each in values if each]

    sides = [(str(name), lines(old, part), lines(new, part)) for part, name in PARTS.items()]
    return [
        (name, [line for line in was if line not in now], [line for line in now if line not in was])
        for name, was, now in sides
        if was != now
    ]


def states(workspace: Workspace, entry: Entry) -> dict[int, Entry]:
    """Each that a rationale has had, by number, oldest first."""
    revisions = scoped(workspace, Revision).filter(rationale_id=entry.rationale.id).order_by("number")
    first = {0: Entry(entry.shipped)} if entry.shipped else {}
    return first | {revision.number: Entry(revision.rationale, revision) for revision in revisions}


def history(workspace: Workspace, entry: Entry) -> list[tuple[Entry, str]]:
    """Its states, newest first, and what was done to reach each."""
    every = states(workspace, entry).values()
    deeds = [_("As shipped") if entry.shipped else _("Written"), *(_deed(*pair) for pair in pairwise(every))]
    return list(zip(every, deeds, strict=True))[::-1]


def _deed(old: Entry, new: Entry) -> str:
    if old.retired != new.retired:
        return _("Retired") if new.retired else _("Brought back")
    parts = ", ".join(name for name, *_lines in differences(old.rationale, new.rationale))
    return _("Changed: %(parts)s") % {"parts": parts}
