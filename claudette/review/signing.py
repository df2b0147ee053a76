"""Signing a document off. The signature holds for as long as the findings are the ones that were signed."""

from django.contrib.auth.models import User

from claudette.accounts.audit import record
from claudette.analysis.report import Report
from claudette.documents.models import Document, text_hash
from claudette.documents.reports import load_report
from claudette.review.models import SignOff


def unjudged(report: Report) -> list[int]:
    """The positions of flagged clauses that still lack a verdict."""
    return [n for n, clause in enumerate(report.clauses) if any(not each.verdict for each in clause.findings)]


def sign_off(document: Document, report: Report, user: User) -> bool:
    """Refuses while a finding has no verdict."""
    if unjudged(report):
        return False
    if not review_status(document, report):
        SignOff.objects.create(document=document, digest=_digest(report), author=str(user))
        Document.objects.filter(pk=document.pk).update(reviewed=True)
        record(document.workspace, user, "document.signed_off", document.pk)
    return True


def review_status(document: Document, report: Report | None = None) -> str | None:
    """Who signed the document off and when, if that still holds."""
    latest = SignOff.objects.filter(document=document).order_by("pk").last()
    if latest is None or not (report := report or load_report(document)):
        return None
    return str(latest) if not unjudged(report) and latest.digest == _digest(report) else None


def _digest(report: Report) -> str:
    standing = [
        (clause.text, finding.category, finding.final_level)
        for clause in report.flagged
        for finding in clause.findings
        if finding.stands
    ]
    return text_hash(repr(sorted(standing)))
