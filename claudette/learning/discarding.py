"""Frees the room that unused versions take."""

from claudette.accounts.models import Workspace
from claudette.documents.analyzers import model_path
from claudette.learning.families import Family
from claudette.learning.versions import locked, runs

KEPT_CANDIDATES = 5


def discard_old_candidates(workspace: Workspace, family: Family) -> None:
    """Only those that were never live, because no analysis can name one."""
    with locked(workspace):
        never_live = runs(workspace, family).filter(promotion=None, model_file__isnull=False)
        for old in never_live[KEPT_CANDIDATES:]:
            assert old.model_file
            model_path(old.model_file).unlink(missing_ok=True)
            old.model_file.delete()
