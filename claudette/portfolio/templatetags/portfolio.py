from django import template

from claudette.analysis.exports import FORMATS
from claudette.analysis.report import Report
from claudette.documents.models import Document
from claudette.portfolio import heatmap, versions

register = template.Library()
register.simple_tag(heatmap.rank, name="rank")
register.simple_tag(versions.previous_version, name="previous_version")


@register.simple_tag
def report_formats(report: Report) -> list[tuple[str, str]]:
    """Those for reading come first."""
    has_pages = any(clause.page for clause in report.clauses[:1])
    names = dict.fromkeys(["pdf", "marked-pdf", "docx", *reversed(FORMATS)])
    return [(name, FORMATS[name].label) for name in names if has_pages or name != "marked-pdf"]


@register.filter
def contract_name(document: Document) -> str:
    return document.version.service.name if hasattr(document, "version") else document.name
