from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from claudette.documents.models import Document
from claudette.documents.signals import document_finished, documents_deleting
from claudette.portfolio.models import Service
from claudette.portfolio.versions import queue_refresh


@receiver(document_finished)
def compare_new_version(document: Document, **_: Any) -> None:
    for service in Service.objects.filter(versions__document=document):
        queue_refresh(service)


@receiver(documents_deleting)
def compare_remaining_versions(documents: QuerySet[Document], **_: Any) -> None:
    for service in Service.objects.filter(versions__document__in=documents).distinct():
        queue_refresh(service)
