"""Stored documents as files to keep."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import override

from claudette.analysis.exports import FORMATS, ExportError, export
from claudette.analysis.report import Report
from claudette.analysis.suggestions import Rewording
from claudette.documents.configuration import Draft, current_draft
from claudette.documents.models import Analysis, Document
from claudette.documents.reports import load_report, report_or_reason
from claudette.review.signing import review_status

WORKBOOK_DOCUMENTS = 1_000


def download(
    document: Document,
    format: str,
    language: str = "en",
    near_misses: bool = False,
    analysis: Analysis | None = None,
    edits: Sequence[Rewording] | None = None,
) -> HttpResponse:
    """With people's verdicts, dated by its analysis. Raises ExportError."""
    analysis = analysis or document.current
    if not analysis or not analysis.finished_at:
        raise ExportError(_("This document has not been analysed yet."))
    needs_original = format in FORMATS and FORMATS[format].needs_original
    report = replace(load_report(document, analysis) or report_or_reason(document), source=document.name)
    known = current_draft(document.workspace)
    chunks = export(
        format,
        [report],
        language=language,
        near_misses=near_misses,
        review_status=review_status(document, report),
        original=document.original() if needs_original else None,
        day=timezone.localdate(analysis.finished_at),
        categories=list(known.categories()),
        house=known.house(),
        edits=edits,
    )
    name = urlsplit(document.url).hostname if document.url == document.name else None
    return HttpResponse(b"".join(chunks), headers=attachment(f"{name or document.stem} report", format))


def download_all(
    documents: QuerySet[Document], format: str, language: str, known: Draft
) -> StreamingHttpResponse:
    """The findings of many documents as one table."""
    if format == "xlsx" and documents.count() > WORKBOOK_DOCUMENTS:
        message = _("A workbook holds up to %(count)d contracts. Filter them, or use CSV.")
        raise ExportError(message % {"count": WORKBOOK_DOCUMENTS})
    signed: dict[int, str | None] = {}

    def reports() -> Iterator[Report]:
        for document in documents.select_related("version__service"):
            report = report_or_reason(document)
            report.source = str(getattr(document, "version", document))
            with override(language):  # the response is streamed after the request's language has ended
                signed[id(report)] = review_status(document, report)
            yield report

    chunks = export(
        format,
        reports(),
        language=language,
        review_status=lambda report: signed.pop(id(report)),
        categories=list(known.categories()),
        house=known.house(),
    )
    return StreamingHttpResponse(chunks, headers=attachment("portfolio", format))


def attachment(stem: str, format: str) -> dict[str, str]:
    name = re.sub(r"[^\w .-]+", "_", stem)[:120] + FORMATS[format].suffix
    return {
        "Content-Type": FORMATS[format].media_type,
        "Content-Disposition": str(content_disposition_header(True, name)),
    }
