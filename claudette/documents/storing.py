from claudette.analysis.report import Report
from claudette.documents import reports
from claudette.documents.models import Analysis
from claudette.documents.signals import document_finished


def add_nothing(*_: object) -> None:
    pass


def store_report(analysis: Analysis, report: Report) -> None:
    """Gives way to `claudette.workflows.analysing.finish`."""
    document = reports.store_report(analysis, report, add_nothing)
    document_finished.send(Analysis, analysis=analysis, document=document, report=report)
