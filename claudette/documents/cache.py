from django.db import transaction
from django.db.models import BinaryField
from django.db.models.functions import Cast

from claudette.documents.bulk import batched, insert_rows
from claudette.documents.models import Analysis, CachedScore


class ClauseCache:
    """The scores of clauses that a workspace has had before. Workspaces share none."""

    def __init__(self, workspace_id: int) -> None:
        self._workspace_id = workspace_id
        self._new: dict[bytes, bytes] = {}

    def get_many(self, keys: list[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        own = CachedScore.objects.filter(workspace=self._workspace_id)
        for some in batched(keys):
            rows = own.filter(key__in=some).values_list("pk", "key", Cast("value", BinaryField()))
            # The newest wins, since it may have replaced a damaged one.
            found |= {bytes(key): bytes(value) for _, key, value in sorted(rows)}
        return found | {key: self._new[key] for key in keys if key in self._new}

    def put_many(self, entries: dict[bytes, bytes]) -> None:
        self._new |= entries

    @transaction.atomic
    def save(self, run: list[Analysis]) -> None:
        """Keeps the new scores for as long as all these analyses' documents are kept."""
        lease = run[0].lease
        remaining = Analysis.objects.filter(pk__in=[each.pk for each in run], lease=lease).select_for_update()
        if len(remaining.values_list("pk")) == len(run):
            shared = {"workspace": self._workspace_id, "run": lease}
            insert_rows(CachedScore, shared, ("key", "value"), self._new.items())
