"""Stored documents as files to keep."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from claudette.analysis.exports import FORMATS, ExportError, export
from claudette.analysis.report import Report
from claudette.documents.models import Document, Upload
from claudette.documents.reports import report_or_reason
from claudette.review.signing import review_status

WORKBOOK_DOCUMENTS = 1_000


def download(document: Document, format: str) -> HttpResponse:
    """With people's verdicts, dated by its analysis. Raises ExportError."""
    if not document.current or not document.current.finished_at:
        raise ExportError("This document has not been analysed yet.")
    upload = Upload.objects.filter(document=document).first() if format == "marked-pdf" else None
    report = report_or_reason(document)
    chunks = export(
        format,
        [report],
        review_status=review_status(document, report),
        original=bytes(upload.data) if upload else None,
        day=timezone.localdate(document.current.finished_at),
    )
    name = urlsplit(document.url).hostname if document.url == document.name else None
    stem = name or re.sub(r"\.\w{2,4}$", "", document.name)
    return HttpResponse(b"".join(chunks), headers=attachment(f"{stem} report", format))


def download_all(documents: QuerySet[Document], format: str) -> StreamingHttpResponse:
    """The findings of many documents as one table."""
    if format == "xlsx" and documents.count() > WORKBOOK_DOCUMENTS:
        raise ExportError(
            f"A workbook holds up to {WORKBOOK_DOCUMENTS:,} contracts. Filter them, or use CSV."
        )
    return StreamingHttpResponse(export(format, _reports(documents)), headers=attachment("portfolio", format))


def attachment(stem: str, format: str) -> dict[str, str]:
    name = re.sub(r"[^\w .-]+", "_", stem)[:120] + FORMATS[format].suffix
    return {
        "Content-Type": FORMATS[format].media_type,
        "Content-Disposition": str(content_disposition_header(True, name)),
    }


def _reports(documents: QuerySet[Document]) -> Iterator[Report]:
    for document in documents.select_related("version__service"):
        report = report_or_reason(document)
        if hasattr(document, "version"):
            report.source = str(document.version)
        yield report
