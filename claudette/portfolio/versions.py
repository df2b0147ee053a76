"""Filing documents as versions, and comparing them."""

from datetime import date as Date

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from claudette.accounts.access import scoped
from claudette.accounts.models import Workspace
from claudette.analysis.comparison import Comparison, compare
from claudette.analysis.report import Report
from claudette.documents.models import Document, StoredReport
from claudette.documents.reports import load_report
from claudette.documents.signals import report_loading
from claudette.leases.models import Priority
from claudette.portfolio.models import Refresh, Rereading, Service, Version

READ = (Document.Status.ANALYZED, Document.Status.PARTIAL)


@transaction.atomic
def add_version(
    service: Service, document: Document, date: Date | None = None, *, fetched: bool = False
) -> Version:
    today = timezone.localdate()
    if document.workspace_id != service.workspace_id:
        raise ValidationError(_("That document belongs to another workspace."))
    if date and date > today:
        raise ValidationError(
            _("A version cannot be dated in the future. Use the day on which you saved it.")
        )
    fields = {"service": service, "date": date or today, "fetched": fetched}
    version, created = Version.objects.get_or_create(document=document, defaults=fields)
    if not created:
        raise ValidationError(_("That document is already a version of %s.") % version.service)
    # Locked, so that a report stored meanwhile is either seen here or sees the version.
    if Document.objects.select_for_update(no_key=True).get(pk=document.pk).status in READ:
        queue_refresh(service)
    return version


@transaction.atomic
def remove_version(version: Version) -> None:
    """The document stays in the workspace."""
    version.delete()
    queue_refresh(version.service)


def queue_refresh(service: Service) -> None:
    if service.versions.count() > 1:
        Refresh.objects.create(workspace_id=service.workspace_id, service=service, priority=Priority.BULK)


def readable_versions(service: Service) -> QuerySet[Version]:
    return service.versions.filter(document__status__in=READ).select_related("document")


def previous_version(version: Version) -> Version | None:
    earlier = Q(date__lt=version.date) | Q(date=version.date, pk__lt=version.pk)
    return readable_versions(version.service).filter(earlier).last()


def superseded(workspace: Workspace) -> QuerySet:
    """The ids of documents whose service has a later version."""
    later = Q(date__gt=OuterRef("date")) | Q(date=OuterRef("date"), pk__gt=OuterRef("pk"))
    successors = Version.objects.filter(later, service=OuterRef("service"))
    return scoped(workspace, Version, "service__workspace").filter(Exists(successors)).values("document")


def current_documents(workspace: Workspace) -> QuerySet[Document]:
    """Each service's latest version, and every document that belongs to no service."""
    return scoped(workspace, Document).exclude(pk__in=superseded(workspace))


def report_or_reason(document: Document) -> Report:
    """Its report; for a document that has none yet, a failed one that says so."""
    message = (
        "The analysis was cancelled." if document.status == "cancelled" else "The analysis has not finished."
    )
    return load_report(document) or Report.failed(document.name, "not_analysed", message)


def compare_documents(old: Document, new: Document) -> Comparison:
    """Uses their rereadings if both have one from the same release and model."""
    rereadings = Rereading.objects.filter(version__document__in=[old, new]).select_related("version")
    by_document = {rereading.version.document_id: rereading for rereading in rereadings}
    if len(by_document) < 2 or by_document[old.pk].footing != by_document[new.pk].footing:
        return compare(report_or_reason(old), report_or_reason(new))
    return compare(*(_with_verdicts(document, by_document[document.pk]) for document in (old, new)))


def _with_verdicts(document: Document, rereading: Rereading) -> Report:
    report = StoredReport(packed=rereading.packed).report()
    report_loading.send(Document, document=document, report=report)
    return report
