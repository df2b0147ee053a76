from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from claudette.accounts.models import Dated, Workspace
from claudette.analysis.passages import bare, key_of, passage_of
from claudette.documents.models import Document, IndexedClause, Preferences, WrittenOnce, text_hash
from claudette.leases.models import LeasedJob
from claudette.review.answers import Answer
from claudette.review.likeness import sketch
from memnet.passage import Passage


class Plan(Preferences):
    """How a workspace shares out its reviewing."""

    double_percent = models.PositiveSmallIntegerField(
        _("Judged by two people (%)"), default=20, validators=[MaxValueValidator(100)]
    )
    audit_percent = models.PositiveSmallIntegerField(
        _("Drawn for the audit set (%)"), default=10, validators=[MaxValueValidator(50)]
    )
    chosen_at = models.DateTimeField(null=True)  # when the queue was last filled


class Item(models.Model):
    """A clause under review. It has its own copy of the passage, so it outlives any model or splitter."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False, related_name="review_items")
    # None if it was imported and no stored document has the clause.
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="review_items")
    # Only then: the name, id and digest of the document that it came from, and will join.
    document_name = models.CharField(max_length=255, blank=True)
    origin = models.CharField(max_length=36, blank=True)
    document_digest = models.CharField(max_length=32, blank=True)
    position = models.IntegerField(null=True)  # where it was in the report
    text = models.TextField()
    lead_in = models.TextField(blank=True)
    list_items = models.TextField(blank=True)
    heading = models.TextField(blank=True)
    language = models.CharField(max_length=8)
    text_hash = models.CharField(max_length=32)  # as in the index of clauses
    key = models.CharField(max_length=32)  # of the passage
    sketch = models.BinaryField()

    audit = models.BooleanField(default=False)  # drawn at random, and never trained on
    why = models.JSONField(default=dict)  # it was queued; review/why.html puts it into words
    urgency = models.SmallIntegerField(default=0)  # raised by feedback
    challenged_at = models.DateTimeField(null=True)  # when feedback contradicted its verdict
    opinions_wanted = models.SmallIntegerField(default=0)
    leased_to = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    leased_until = models.DateTimeField(null=True)
    seen_by = models.ManyToManyField(User, related_name="+")  # who saw its verdict before the second opinion

    # What its judgements come to.
    waiting = models.BooleanField(default=False)  # for an opinion
    disputed = models.BooleanField(default=False)
    verdict = models.JSONField(null=True)  # an Answer
    ruled = models.BooleanField(default=False)
    decided_by = models.TextField(blank=True)
    decided_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "key"], name="item_once"),
            models.UniqueConstraint(
                fields=["workspace", "key", "document_name", "origin"],
                condition=Q(document=None),
                name="imported_item_once",
            ),
        ]
        indexes = [
            models.Index(fields=["workspace", "key"]),
            models.Index(fields=["workspace", "text_hash"]),
            models.Index(fields=["workspace", "-decided_at"]),
            models.Index(
                fields=["workspace", "-urgency", "id"], condition=Q(waiting=True), name="item_queue"
            ),
            models.Index(fields=["workspace", "id"], condition=Q(disputed=True), name="item_disputes"),
        ]

    @classmethod
    def new(cls, text: str, **fields: Any) -> "Item":
        item = cls(text=text, text_hash=text_hash(text), sketch=sketch(bare(text)), **fields)
        item.key = key_of(item.passage())
        return item

    @classmethod
    def of(cls, clause: IndexedClause) -> "Item":
        """Not yet saved."""
        item = cls(workspace_id=clause.workspace_id, sketch=sketch(bare(clause.text)))
        item.move_to(clause)
        return item

    def move_to(self, clause: IndexedClause) -> None:
        """To a clause that has its words."""
        for name in ("document_id", "position", "language", "lead_in", "text", "text_hash", "key"):
            setattr(self, name, getattr(clause, name))
        self.list_items, self.heading = clause.items, clause.section

    def stored(self) -> "Item":
        """Saves a new item, unless its document has one for this passage already."""
        Item.objects.bulk_create([self], ignore_conflicts=True)
        return Item.objects.get(workspace=self.workspace_id, document=self.document_id, key=self.key)

    def passage(self) -> Passage:
        return passage_of(self.text, self.lead_in, self.heading, self.list_items)


class JudgementQuerySet(models.QuerySet["Judgement"]):
    def standing(self) -> "JudgementQuerySet":
        """All that were not taken back."""
        return self.filter(undone_by=None).exclude(kind=Judgement.Kind.UNDO)

    def answered(self) -> "JudgementQuerySet":
        return self.standing().exclude(kind=Judgement.Kind.SKIP)


class Judgement(WrittenOnce, Dated):
    """One step that a person took. Rows are only ever added: taking a step back is another step."""

    class Kind(models.TextChoices):
        OPINION = "opinion"  # given without seeing anybody else's
        REVISION = "revision"  # given beside somebody else's
        RULING = "ruling"  # an expert's, which overrides those before it
        SKIP = "skip"
        UNDO = "undo"

    class Source(models.TextChoices):
        QUEUE = "queue"
        DOCUMENT = "document"
        DISPUTES = "disputes"
        IMPORT = "import"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="judgements", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="judgements")
    token = models.UUIDField(default=uuid4)  # from the form, so that sending it twice counts once
    kind = models.CharField(max_length=10, choices=Kind)
    source = models.CharField(max_length=10, choices=Source)
    answer = models.JSONField(null=True)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    author = models.CharField(max_length=200)  # a name, so that it outlives the account

    objects = JudgementQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "token"], name="judgement_once")]
        indexes = [models.Index(fields=["user", "workspace", "-created_at"])]

    @property
    def said(self) -> Answer | None:
        return self.answer and Answer.load(self.answer)


class Twin(models.Model):
    """A clause that the queue passed over, because it is nearly the same as an item."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False, related_name="+")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    item = models.ForeignKey(Item, models.CASCADE, related_name="twins")
    text_hash = models.CharField(max_length=32)

    class Meta:
        indexes = [models.Index(fields=["workspace", "text_hash"])]


class SignOff(Dated):
    document = models.ForeignKey(Document, models.CASCADE, related_name="sign_offs")
    digest = models.CharField(max_length=32)  # of the findings that stood; it holds while they do
    checked = models.JSONField(default=list)  # the categories that the signed report covered
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    author = models.CharField(max_length=200)

    def __str__(self) -> str:
        signed = {"person": self.author, "date": timezone.localdate(self.created_at)}
        return _("Signed off by %(person)s on %(date)s") % signed


class Refill(LeasedJob):
    """Chooses the next clauses before the queue runs dry."""

    handler = "claudette.review.refilling.run"
