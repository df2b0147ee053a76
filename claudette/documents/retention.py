from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from claudette.accounts.models import Workspace
from claudette.documents.deleting import delete_documents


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
        deleted += delete_documents(
            workspace, documents.filter(created_at__lt=timezone.now() - age), "retention"
        )
    return deleted
