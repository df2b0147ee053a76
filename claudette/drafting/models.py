from datetime import timedelta

from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone

from claudette.accounts.models import Dated
from claudette.analysis.report import Report
from claudette.analysis.suggestions import Caution, Rewording, Suggestion
from claudette.documents.models import Analysis, Document

IN_USE = timedelta(minutes=3)  # after its page last asked, during which workers stay ready for it


class ContractDraft(Dated):
    """A document's edits. Workers check it whenever `checked` is behind `revision`."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="draft")
    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="+")  # whose text is edited
    used_at = models.DateTimeField(default=timezone.now, db_index=True)
    revision = models.IntegerField(default=1)
    checked = models.IntegerField(default=0)
    outcomes = models.JSONField(default=list)  # for each passage; none if the check failed
    filed = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")  # the new version
    filed_revision = models.IntegerField(default=0)

    def get_absolute_url(self) -> str:
        return reverse("drafting:page", args=[self.pk])

    def edits(self) -> list[Rewording]:
        passages = self.passages.all()
        return [Rewording((p.start, p.end), p.text, p.note) for p in passages if p.is_edited or p.note]


class DraftPassage(models.Model):
    """A flagged clause or list. Its suggestion is stored, so that it does not change under an editor."""

    draft = models.ForeignKey(ContractDraft, models.CASCADE, related_name="passages", db_index=False)
    number = models.IntegerField()
    start = models.IntegerField()
    end = models.IntegerField()
    original = models.TextField()
    suggested = models.JSONField()

    text = models.TextField(blank=True)
    kept = models.BooleanField(default=False)  # as it now reads, whatever the check says
    note = models.TextField(blank=True)
    revision = models.IntegerField(default=0)  # the draft's, when this last changed
    edited_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["draft", "number"], name="passage_once")]

    @classmethod
    def of(cls, draft: ContractDraft, number: int, suggestion: Suggestion, report: Report) -> "DraftPassage":
        start, end = suggestion.span
        suggested = {
            "positions": [suggestion.positions.start, suggestion.positions.stop],
            "text": suggestion.text,
            "alone": suggestion.alone,
            "cautions": [caution.name for caution in suggestion.cautions],
            "by_house": suggestion.by_house,
            "kept": suggestion.kept,
        }
        words = report.text[start:end]
        return cls(
            draft=draft, number=number, start=start, end=end, original=words, text=words, suggested=suggested
        )

    def suggestion(self, report: Report) -> Suggestion:
        """With the findings that stand now."""
        positions = range(*self.suggested["positions"])
        findings = [(at, each) for at in positions for each in report.clauses[at].findings if each.stands]
        parsed = {"positions": positions, "cautions": [Caution[name] for name in self.suggested["cautions"]]}
        return Suggestion((self.start, self.end), findings=findings, **self.suggested | parsed)

    @property
    def is_edited(self) -> bool:
        return self.text != self.original
