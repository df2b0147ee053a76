from typing import Any

from django import template

from claudette.analysis.exports import FORMATS
from claudette.analysis.report import Report
from claudette.documents.models import Document
from claudette.portfolio import standing, versions
from rationales import category_named

register = template.Library()
register.simple_tag(standing.rank, name="rank")
register.simple_tag(versions.previous_version, name="previous_version")


@register.simple_tag
def report_formats(report: Report) -> list[tuple[str, str]]:
    has_pages = any(clause.page for clause in report.clauses[:1])
    names = ["pdf", *["marked-pdf"] * has_pages, "docx", "html", "xlsx", "csv", "jsonl"]
    return [(name, FORMATS[name].label) for name in names]


@register.filter
def contract_name(document: Document) -> str:
    return document.version.service.name if hasattr(document, "version") else document.name


@register.filter
def category_name(category: str) -> str:
    return category_named(category).name


@register.inclusion_tag("portfolio/sort_link.html", takes_context=True)
def sort_header(context: template.Context, key: str, label: str) -> dict[str, Any]:
    """A heat map heading. A second click reverses the order."""
    sort, parameters = context["sort"], context["request"].GET.copy()
    parameters["sort"] = f"-{key}" if sort == key else key
    for stale in ("page", "download"):
        parameters.pop(stale, None)
    direction = "ascending" if (key == "name") == (sort == key) else "descending"
    active = sort.removeprefix("-") == key
    return {
        "key": key,
        "label": label,
        "link": f"?{parameters.urlencode()}",
        "direction": active and direction,
    }
