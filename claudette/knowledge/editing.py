"""The one way to change a workspace's rationales."""

from django.db import transaction

from claudette.accounts import audit
from claudette.accounts.models import Workspace
from claudette.documents.configuration import Draft, current_draft
from claudette.knowledge.catalogue import entries, own_rationales, wants_high_recall
from claudette.knowledge.changes import Change, steps
from claudette.knowledge.models import Revision, Sensitivity
from rationales import PackError, dump_pack
from rationales.packs import MAX_PACK_BYTES, MAX_RATIONALES


@transaction.atomic
def save(workspace: Workspace, change: Change, by: str, note: str = "") -> int:
    """Saves all of a change, or raises PackError. Returns how many things differ."""
    saved = _store(workspace, change, by, note)
    for row in saved:
        if isinstance(row, Sensitivity):
            audit.record(workspace, by, "sensitivity.set", row)
        else:
            action = "rationale.retired" if row.retired else "rationale.saved"
            audit.record(workspace, by, action, row.rationale_id, revision=row.number)
    return len(saved)


@transaction.atomic
def draft_after(workspace: Workspace, change: Change) -> Draft:
    """Saves and undoes it, because other apps react: a rule that names a retired rationale drops out."""
    _store(workspace, change, "", "")
    draft = current_draft(workspace)
    transaction.set_rollback(True)
    return draft


def _store(workspace: Workspace, change: Change, by: str, note: str) -> list[Revision | Sensitivity]:
    Workspace.objects.select_for_update(no_key=True).get(pk=workspace.pk)  # one editor at a time
    catalogue = entries(workspace)
    saved: list[Revision | Sensitivity] = []
    saved += Revision.objects.bulk_create(
        Revision(
            workspace=workspace,
            rationale_id=rationale.id,
            number=catalogue[rationale.id].number + 1 if rationale.id in catalogue else 1,
            retired=retired,
            saved_by=by[:200],
            note=note[:200],
            **{name: value for name, value in vars(rationale).items() if name != "id"},
        )
        for rationale, retired in steps(change, catalogue, by)
    )
    # Workers read the workspace's rationales as one pack, so one that is too large would stop every analysis.
    own = own_rationales(entries(workspace))
    if len(own) > MAX_RATIONALES or len(dump_pack(own).encode()) > MAX_PACK_BYTES:
        limits = f"{MAX_RATIONALES:,} rationales of its own, of {MAX_PACK_BYTES:,} bytes in all"
        raise PackError(f"A workspace holds at most {limits}. Retire some first.")
    if change.high_recall is not None and change.high_recall != wants_high_recall(workspace):
        saved.append(sensitivity := Sensitivity(workspace=workspace, high_recall=change.high_recall))
        sensitivity.save()
    return saved
