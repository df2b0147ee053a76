"""The one way out for documents. Nothing of their text stays behind."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from claudette.accounts.audit import record
from claudette.accounts.models import Workspace
from claudette.documents.bulk import batched
from claudette.documents.models import Analysis, CachedScore, Document
from claudette.documents.reports import lock_workspace
from claudette.portfolio.models import Service
from claudette.portfolio.versions import queue_refresh
from claudette.review.judging import keys_judged_in, settle_keys

CHUNK = 50


def delete_documents(workspace: Workspace, documents: QuerySet[Document], by: User | str | None) -> int:
    ids = list(documents.filter(workspace=workspace).values_list("pk", flat=True))
    # In small transactions, so that a long retention run does not hold up uploads.
    for some in batched(ids, CHUNK):
        with transaction.atomic():
            chunk = Document.objects.filter(pk__in=some)
            # Locked first, as a worker does, so that its report is either stored before this or refused.
            runs = Analysis.objects.filter(document__in=chunk).select_for_update().values_list("lease")
            CachedScore.objects.filter(run__in=[run for (run,) in runs if run]).delete()
            lock_workspace(workspace.pk)
            services = list(Service.objects.filter(versions__document__in=chunk).distinct())
            judged = keys_judged_in(chunk)
            chunk.delete()
            settle_keys(workspace.pk, judged)
            for service in services:
                queue_refresh(service)
            for pk in some:
                record(workspace, by, "document.deleted", pk)
    if ids and connection.vendor == "sqlite":
        transaction.on_commit(_empty_write_ahead_log)
    return len(ids)


def delete_expired_documents() -> int:
    deleted = 0
    for workspace in Workspace.objects.all():
        documents = workspace.documents.all()
        if workspace.anonymous:
            age = timedelta(hours=settings.ANONYMOUS_HOURS)
        elif settings.RETENTION_DAYS:
            age = timedelta(days=settings.RETENTION_DAYS)
            if not settings.RETENTION_INCLUDES_REVIEWED:
                documents = documents.filter(reviewed=False)
        else:
            continue
        expired = documents.filter(created_at__lt=timezone.now() - age)
        deleted += delete_documents(workspace, expired, "retention")
    return deleted


def _empty_write_ahead_log() -> None:
    """SQLite zeroes deleted rows in its main file, but their old pages linger in the log."""
    with suppress(OperationalError), connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        # A long download may be reading; later writes reuse the log.
        cursor.execute("PRAGMA busy_timeout=1000")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout={patience}")
