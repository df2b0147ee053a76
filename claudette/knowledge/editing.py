"""The one way to change a workspace's rationales, sensitivity and rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.db import transaction
from django.db.models import Model
from django.utils.translation import gettext as _

from claudette.accounts import audit
from claudette.accounts.models import Workspace
from claudette.analysis.exports.characters import printable
from claudette.documents.configuration import Draft, current_draft
from claudette.documents.reports import lock_workspace
from claudette.knowledge.catalogue import Entry, entries
from claudette.knowledge.models import Revision, Sensitivity
from rationales import PackError, Rationale, dump_pack
from rationales.packs import MAX_PACK_BYTES, MAX_RATIONALES, Retirement, built_in_of


class StaleEditError(PackError):
    """Somebody else saved while this edit was open."""


@dataclass(frozen=True)
class Amendment:
    put: Sequence[Rationale] = ()  # new or edited; a retired one is brought back
    retire: Sequence[str] = ()
    high_recall: bool | None = None
    based_on: Mapping[str, int] = field(default_factory=dict)  # id: the revision that the editor saw
    rules: str | None = None  # their whole text, which has been checked
    rules_based_on: int | None = None  # the version that the editor saw


@transaction.atomic
def save(workspace: Workspace, amendment: Amendment, by: str, note: str = "") -> list[Any]:
    """Saves all of it, or raises PackError. Returns a row for each thing that differs."""
    saved = list(_store(workspace, amendment, by[:200], note[:200]))
    for row, action in saved:
        if isinstance(row, Revision):
            audit.record(workspace, by, action, row.rationale_id, revision=row.number)
        else:
            audit.record(workspace, by, action, row)
    return [row for row, _action in saved]


@transaction.atomic
def draft_after(workspace: Workspace, amendment: Amendment) -> Draft:
    """Saves and undoes it, so that a preview gets exactly what saving gives."""
    list(_store(workspace, amendment, "", ""))
    draft = current_draft(workspace)
    transaction.set_rollback(True)
    return draft


def _store(workspace: Workspace, amendment: Amendment, by: str, note: str) -> Iterator[tuple[Model, str]]:
    """Yields each row that it adds, with its action in the audit log."""
    lock_workspace(workspace.pk)
    catalogue = entries(workspace)
    revisions = Revision.objects.bulk_create(
        Revision(
            workspace=workspace,
            rationale_id=rationale.id,
            number=catalogue[rationale.id].number + 1 if rationale.id in catalogue else 1,
            retired=rationale.retired,
            saved_by=by,
            note=note,
            **{name: value for name, value in vars(rationale).items() if name != "id"},
        )
        for rationale in _steps(amendment, catalogue, by)
    )
    # Workers read the workspace's rationales as one pack, so one that is too large would stop every analysis.
    draft = current_draft(workspace)
    if len(draft.rationales) > MAX_RATIONALES or len(dump_pack(draft.rationales).encode()) > MAX_PACK_BYTES:
        message = _("A workspace holds at most %(count)d rationales of its own, of %(size)d MB in all.")
        raise PackError(message % {"count": MAX_RATIONALES, "size": MAX_PACK_BYTES // 10**6})
    yield from ((row, "rationale.retired" if row.retired else "rationale.saved") for row in revisions)
    if amendment.high_recall not in (None, draft.high_recall):
        (sensitivity := Sensitivity(workspace=workspace, high_recall=not draft.high_recall)).save()
        yield sensitivity, "sensitivity.set"
    versions = workspace.rulesversion_set
    number, text = versions.values_list("number", "text").first() or (0, "")
    if amendment.rules not in (None, text):
        if amendment.rules_based_on not in (None, number):
            raise StaleEditError
        yield versions.create(number=number + 1, text=amendment.rules, note=note, author=by), "rules.saved"


def tidy(text: str) -> str:
    return " ".join(printable(text).split())


def as_saved(rationale: Rationale, by: str) -> Rationale:
    """Each text on one line. A built-in's credit goes with its wording, and with no other."""
    given = vars(rationale)
    texts = {name: tidy(given[name]) for name in ("text", "author", "remedy", "wording")}
    lists = {
        name: tuple(dict.fromkeys(filter(None, map(tidy, given[name]))))
        for name in ("examples", "counterexamples", "legal_basis")
    }
    if (built_in := built_in_of(rationale)) and texts["text"] == built_in.text:
        texts["author"] = built_in.author
    elif built_in and texts["author"] in ("", built_in.author):
        texts["author"] = by
    return replace(rationale, **texts, **lists)  # type: ignore[arg-type]


def _steps(amendment: Amendment, catalogue: dict[str, Entry], by: str) -> Iterator[Rationale]:
    for key, seen in amendment.based_on.items():
        if (entry := catalogue.get(key)) and entry.revision and entry.number != seen:
            message = _("%(person)s changed %(id)s while you were writing.")
            raise StaleEditError(message % {"person": entry.revision.saved_by, "id": key})
    for key in dict.fromkeys(amendment.retire):
        if key not in catalogue:
            raise PackError(_("There is no rationale %(id)s.") % {"id": key})
        if not catalogue[key].retired:
            yield Retirement(**vars(catalogue[key].rationale))
    for given in amendment.put:
        entry = catalogue.get(given.id)
        if entry and entry.rationale.category != given.category:
            message = _("%(id)s is a rationale of %(category)s. Use another id.")
            raise PackError(message % {"id": given.id, "category": entry.rationale.category})
        if (rationale := as_saved(given, by)) != (entry and entry.packed):
            yield rationale
