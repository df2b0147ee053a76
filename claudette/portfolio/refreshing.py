"""What the analysis worker does when a service's versions have changed."""

from importlib import metadata
from itertools import pairwise

from django.db import transaction

from claudette.documents.analyzers import analyzer_for
from claudette.documents.cache import ClauseCache
from claudette.documents.configuration import current_configuration, draft_of
from claudette.documents.models import StoredReport, Upload
from claudette.leases.models import State
from claudette.portfolio.alerts import announce_changes
from claudette.portfolio.models import Refresh, Rereading, Version
from claudette.portfolio.versions import compare_documents, readable_versions
from claudette.reading.document import Source


def refresh(job: Refresh) -> None:
    job.service.refreshes.filter(state=State.QUEUED).delete()  # this run sees all that they were queued for
    versions = list(readable_versions(job.service))
    footing = _reread(job, versions)
    for previous, version in pairwise(versions):
        basis = {"previous": previous.pk, "footing": footing}
        if basis.items() <= version.summary.items():
            continue
        comparison = compare_documents(previous.document, version.document)
        effects = {kind: count for kind, count in comparison.effect_counts.items() if count}
        counts = {"changes": len(comparison.changes), "findings": effects}
        row = Version.objects.filter(pk=version.pk)
        with transaction.atomic():
            row.update(summary=basis | counts | {"status": comparison.status})
            if row.filter(fetched=True, announced=False).update(announced=True):
                announce_changes(previous, version, comparison)


def _reread(job: Refresh, versions: list[Version]) -> str:
    """An old file read by today's extractor and model differs from a new one only where the terms do."""
    configuration = current_configuration(job.workspace)
    analyzer = analyzer_for(job.workspace, draft_of(configuration), ClauseCache(job.workspace_id))
    footing = f"{metadata.version('claudette-tos')} {analyzer.model_id()} {configuration.digest}"
    fresh = set(Rereading.objects.filter(version__in=versions, footing=footing).values_list("pk", flat=True))
    for version in versions:
        if version.pk not in fresh:
            data = bytes(Upload.objects.get(pk=version.document_id).data)
            report = analyzer.analyze(Source(version.document.name, data))
            if report.status != "failed":
                fields = {"footing": footing, "packed": StoredReport.pack(report)}
                Rereading.objects.update_or_create(version=version, defaults=fields)
    return footing
