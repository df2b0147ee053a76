from claudette.analysis.report import Report
from claudette.documents.models import Analysis, Document, StoredReport
from claudette.documents.signals import report_loading


def load_report(document: Document, analysis: Analysis | None = None) -> Report | None:
    """The current report, or an earlier one, with people's verdicts: what pages and exports show."""
    stored = StoredReport.objects.filter(pk=analysis.pk if analysis else document.current_id).first()
    if stored is None:
        return None
    report = stored.report()
    report_loading.send(Document, document=document, report=report)
    return report
