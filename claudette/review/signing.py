"""Signing a document off. A signature holds while the findings are the ones that its signer saw."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from claudette.accounts.audit import record
from claudette.analysis.report import Report
from claudette.documents.models import Document, text_hash
from claudette.documents.reports import load_report
from claudette.review.answers import AnswerError
from claudette.review.models import SignOff


class Signatures:
    """Each person's latest signature on a document, against its report with today's verdicts."""

    def __init__(self, document: Document, report: Report) -> None:
        self.document, self._checked = document, sorted(report.checked)
        findings = [(clause.text, each) for clause in report.flagged for each in clause.findings]
        self.flagged = len(report.flagged)
        self.unjudged = sum(not all(each.verdict for each in clause.findings) for clause in report.flagged)
        standing = [(text, each.category, each.final_level) for text, each in findings if each.stands]
        self._digest = text_hash(repr(sorted(standing)))
        # What a page shows of all that, which the form sends back.
        self.seen = text_hash(repr([self._digest, self._checked, document.current_id]))
        signed = document.sign_offs.order_by("pk")
        latest = {each.author: each for each in signed}.values()
        self.holding = [each for each in latest if not self._why_lapsed(each)]
        self.lapsed = [(each, why) for each in latest if (why := self._why_lapsed(each))]

    @property
    def finished(self) -> int:
        return self.flagged - self.unjudged

    @property
    def signers(self) -> list[str]:
        return [each.author for each in self.holding]

    def add(self, user: User, seen: str) -> None:
        if self.unjudged:
            raise AnswerError(_("Every finding needs a verdict before the document can be signed off."))
        if seen != self.seen:
            raise AnswerError(_("The findings changed after your page loaded. Look at them, and sign again."))
        if str(user) not in self.signers:
            signed = {"digest": self._digest, "checked": self._checked}
            self.document.sign_offs.create(user=user, author=str(user), **signed)
            Document.objects.filter(pk=self.document.pk).update(reviewed=True)
            record(self.document.workspace, user, "document.signed_off", self.document.pk)

    def _why_lapsed(self, signature: SignOff) -> str:
        if set(self._checked) - set(signature.checked):
            return _("The document has since been checked for more kinds of term.")
        if self.unjudged or signature.digest != self._digest:
            return _("The findings have changed since.")
        return ""


def review_status(document: Document, report: Report | None = None) -> str | None:
    """Who signed the document off and when, as far as that still holds."""
    if not document.sign_offs.exists() or not (report := report or load_report(document)):
        return None
    return "; ".join(map(str, Signatures(document, report).holding)) or None
