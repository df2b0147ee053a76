from typing import Any

from django.dispatch import receiver

from claudette.analysis.report import Report
from claudette.documents.models import Document, Feedback
from claudette.documents.signals import feedback_given, report_loading
from claudette.review.intake import take_in
from claudette.review.verdicts import add_verdicts


@receiver(report_loading)
def show_verdicts(document: Document, report: Report, **_: Any) -> None:
    add_verdicts(document, report)


@receiver(feedback_given)
def queue_feedback(feedback: Feedback, **_: Any) -> None:
    take_in(feedback)
