"""The analysis workers' side line: checking drafts while people type. Only workers import this.

It runs beside the queue and not in it, where it would wait for the document in hand. Checking twice does no
harm, so nothing is leased.
"""

import logging
import time
from datetime import datetime
from uuid import UUID

import msgspec
from django.db import Error, connection
from django.db.models import F, Q
from django.utils import timezone

from claudette.analysis.suggestions.rechecking import Recheck
from claudette.documents.analyzers import analyzer_for
from claudette.documents.configuration import draft_of
from claudette.drafting.editing import report_of
from claudette.drafting.models import IN_USE, ContractDraft, DraftPassage

logger = logging.getLogger(__name__)
EAGER_SECONDS, IDLE_SECONDS = 0.015, 0.5
MAX_READY = 8  # drafts whose reports are held in memory


class Checker:
    def __init__(self) -> None:
        self._ready: dict[tuple[UUID, datetime], Recheck] = {}

    def run(self) -> None:
        while True:
            try:
                in_use = self.check_due()
            except Error:
                connection.close()
                in_use = False
            time.sleep(EAGER_SECONDS if in_use else IDLE_SECONDS)

    def check_due(self) -> bool:
        """Returns whether any draft is in use."""
        wanted = Q(used_at__gt=timezone.now() - IN_USE) | Q(checked__lt=F("revision"))
        drafts = ContractDraft.objects.filter(wanted).order_by("-used_at")
        rows = list(drafts.values_list("pk", "created_at", "revision", "checked"))
        latest = {(pk, created_at) for pk, created_at, _, _ in rows[:MAX_READY]}
        for pk, created_at, revision, checked in rows:
            if checked < revision:
                outcomes = self._outcomes(pk, created_at)
                behind = ContractDraft.objects.filter(pk=pk, created_at=created_at, checked__lt=revision)
                behind.update(checked=revision, outcomes=outcomes)
        self._ready = {key: recheck for key, recheck in self._ready.items() if key in latest}
        return bool(latest)

    def _outcomes(self, pk: UUID, created_at: datetime) -> object:
        try:
            if (pk, created_at) not in self._ready:
                draft = ContractDraft.objects.get(pk=pk)
                report, known = report_of(draft), draft_of(draft.analysis.configuration)
                suggestions = [passage.suggestion(report) for passage in draft.passages.all()]
                analyzer = analyzer_for(draft.document.workspace, known)
                self._ready[pk, created_at] = Recheck(analyzer, report, suggestions)
            texts = list(DraftPassage.objects.filter(draft=pk).values_list("text", flat=True))
            return msgspec.to_builtins(self._ready[pk, created_at].outcomes(texts))
        except Error:
            raise
        except Exception:
            logger.exception("draft not checked", extra={"fields": {"id": str(pk)}})
            return []
