"""A workspace's rationales: the built-in ones, overlaid with its own revisions."""

from dataclasses import dataclass
from itertools import count, pairwise

from django.db.models import Max
from django.urls import reverse

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.knowledge.models import Revision, Sensitivity
from rationales import Category, Rationale, builtin_rationales, category_named


@dataclass(frozen=True)
class Entry:
    rationale: Rationale
    shipped: Rationale | None = None
    revision: Revision | None = None

    @property
    def number(self) -> int:
        return self.revision.number if self.revision else 0

    @property
    def retired(self) -> bool:
        return bool(self.revision and self.revision.retired)

    @property
    def built_in(self) -> bool:
        return self.shipped is not None

    @property
    def own(self) -> bool:
        """Written or edited in this workspace."""
        return self.rationale != self.shipped

    @property
    def category(self) -> Category:
        return category_named(self.rationale.category)

    def get_absolute_url(self) -> str:
        return reverse("knowledge:detail", args=[self.rationale.id])


def entries(workspace: Workspace) -> dict[str, Entry]:
    """Every rationale by id, retired ones included."""
    shipped = {rationale.id: rationale for rationale in builtin_rationales()}
    revisions = scoped(workspace, Revision)
    latest = revisions.filter(pk__in=revisions.values("rationale_id").annotate(last=Max("pk")).values("last"))
    return {key: Entry(rationale, rationale) for key, rationale in shipped.items()} | {
        revision.rationale_id: Entry(revision.rationale, shipped.get(revision.rationale_id), revision)
        for revision in latest.order_by("category", "rationale_id")
    }


def own_rationales(catalogue: dict[str, Entry]) -> list[Rationale]:
    return [entry.rationale for entry in catalogue.values() if entry.own and not entry.retired]


def retired_built_ins(catalogue: dict[str, Entry]) -> list[str]:
    return [key for key, entry in catalogue.items() if entry.built_in and entry.retired]


def categories(catalogue: dict[str, Entry]) -> dict[str, Category]:
    return {entry.rationale.category: entry.category for entry in catalogue.values()}


def free_id(workspace: Workspace, category: str) -> str:
    """Named after the category and not its code, so that no future built-in can have it."""
    taken = set(scoped(workspace, Revision).values_list("rationale_id", flat=True))
    return next(key for number in count(1) if (key := f"{category}-{number}") not in taken)


def wants_high_recall(workspace: Workspace) -> bool:
    return scoped(workspace, Sensitivity).filter(high_recall=True).exists()


def history(workspace: Workspace, entry: Entry) -> list[tuple[Entry, str]]:
    """Each state that a rationale has had, newest first, and what was done to reach it."""
    revisions = scoped(workspace, Revision).filter(rationale_id=entry.rationale.id).order_by("number")
    states = [Entry(entry.shipped, entry.shipped)] if entry.shipped else []
    states += [Entry(revision.rationale, entry.shipped, revision) for revision in revisions]
    deeds = ["As shipped" if entry.shipped else "Written", *(_deed(*pair) for pair in pairwise(states))]
    return list(zip(states, deeds, strict=True))[::-1]


def _deed(old: Entry, new: Entry) -> str:
    if old.retired != new.retired:
        return "Retired" if new.retired else "Brought back"
    before, after = vars(old.rationale), vars(new.rationale)
    return "Changed the " + ", ".join(name.replace("_", " ") for name in after if before[name] != after[name])
