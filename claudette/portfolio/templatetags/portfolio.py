from django import template
from django.db.models import BinaryField
from django.db.models.functions import Substr

from claudette.analysis.exports import FORMATS
from claudette.documents.models import Document, Upload
from claudette.portfolio import heatmap, versions

register = template.Library()
register.simple_tag(heatmap.rank, name="rank")
register.simple_tag(versions.previous_version, name="previous_version")


@register.simple_tag
def report_formats(document: Document) -> list[tuple[str, str]]:
    """Those for reading come first."""
    opening = Upload.objects.values_list(Substr("data", 1, 1024, output_field=BinaryField()), flat=True)
    is_pdf = b"%PDF-" in bytes(opening.filter(document=document).first() or b"")
    names = dict.fromkeys(["pdf", "marked-pdf", "docx", "redline", *reversed(FORMATS)])
    return [(name, FORMATS[name].label) for name in names if is_pdf or name != "marked-pdf"]


@register.filter
def contract_name(document: Document) -> str:
    return document.version.service.name if hasattr(document, "version") else document.name
