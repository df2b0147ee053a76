"""Filing documents as versions, queueing the work on them, and comparing them."""

from datetime import date as Date
from uuid import UUID

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils import timezone
from django.utils.translation import gettext as _

from claudette.accounts.access import scoped
from claudette.accounts.audit import record
from claudette.accounts.models import Workspace
from claudette.analysis.comparison import Comparison, compare
from claudette.analysis.report import Report
from claudette.documents.models import READ, Analysis, Document
from claudette.documents.reports import judged_report, report_or_reason
from claudette.leases.models import UNDER_WAY, Priority
from claudette.portfolio.models import Check, Refresh, Service, Version
from claudette.review.verdicts import add_verdicts


@transaction.atomic
def add_version(
    service: Service,
    document: Document,
    date: Date | None = None,
    *,
    fetched: bool = False,
    by: User | str | None = None,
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
        message = _("That document is already a version of %(service)s.")
        raise ValidationError(message % {"service": version.service})
    record(service.workspace, by, "version.added", document.pk, service=service.pk)
    # Locked, so that a report stored meanwhile is either seen here or sees the version.
    if Document.objects.select_for_update(no_key=True).get(pk=document.pk).readable:
        queue_refresh(service)
    return version


def queue_refresh(service: Service) -> None:
    if service.versions.count() > 1:
        Refresh.objects.create(workspace_id=service.workspace_id, service=service, priority=Priority.BULK)


@transaction.atomic
def queue_check(service: Service, priority: Priority = Priority.INTERACTIVE) -> None:
    """Does nothing while another check of the service is under way."""
    # The update also locks the row, so two callers cannot both find no check.
    Service.objects.filter(pk=service.pk).update(checked_at=timezone.now())
    if not service.checks.filter(state__in=UNDER_WAY).exists():
        Check.objects.create(workspace_id=service.workspace_id, service=service, priority=priority)


def readable_versions(service: Service) -> QuerySet[Version]:
    return service.versions.filter(document__status__in=READ).select_related("document")


def previous_version(version: Version) -> Version | None:
    earlier = Q(date__lt=version.date) | Q(date=version.date, pk__lt=version.pk)
    return readable_versions(version.service).filter(earlier).last()


def superseded(workspace: Workspace) -> QuerySet:
    """The ids of versions that do not stand for their service: the latest that could be read does."""
    read = ExpressionWrapper(Q(document__status__in=READ), BooleanField())
    rank = Window(RowNumber(), partition_by="service", order_by=[read.desc(), "-date", "-pk"])
    versions = scoped(workspace, Version, "service__workspace")
    return versions.alias(rank=rank).filter(rank__gt=1).values("document")


def newer_versions(shown: list[Document]) -> dict[UUID, Version]:
    """By id, for those of the documents that have a later version which was not read: the latest such."""
    own = {each.version.service_id: each.version for each in shown if hasattr(each, "version")}
    unread = Version.objects.filter(service__in=own).exclude(document__status__in=READ)
    pairs = ((own[other.service_id], other) for other in unread.select_related("document"))
    return {old.document_id: new for old, new in pairs if (new.date, new.pk) > (old.date, old.pk)}


def current_documents(workspace: Workspace) -> QuerySet[Document]:
    """One version of each service, and every document that belongs to no service."""
    return scoped(workspace, Document).exclude(pk__in=superseded(workspace))


def basis_of(previous: Version, version: Version) -> dict[str, object]:
    """What a version's summary holds for: another neighbour, report or verdict outdates it."""
    return {
        "previous": previous.pk,
        "as_of": [str(each.document.restated_at) for each in (previous, version)],
    }


def compare_documents(old: Document, new: Document) -> Comparison:
    """Compares reports of one release and configuration, if the two have such. Their own come first."""
    olds, news = _by_footing(old), _by_footing(new)
    if shared := [footing for footing in news if footing in olds]:
        return compare(_report(old, olds[shared[0]]), _report(new, news[shared[0]]))
    return compare(report_or_reason(old), report_or_reason(new))


def _by_footing(document: Document) -> dict[tuple[str, int], Analysis]:
    usable = document.analyses.filter(Q(pk=document.current_id) | Q(for_comparison=True), outcome__in=READ)
    found: dict[tuple[str, int], Analysis] = {}
    for analysis in usable.order_by("for_comparison", "-pk"):
        found.setdefault((analysis.release, analysis.configuration_id), analysis)
    return found


def _report(document: Document, analysis: Analysis) -> Report:
    if analysis.for_comparison:
        return judged_report(document, analysis, add_verdicts)
    return report_or_reason(document)
