import hashlib
import re
import uuid
import zlib
from collections.abc import Iterable
from typing import Any, Self

import msgspec
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from claudette.accounts.models import Dated, Workspace
from claudette.analysis.report import Clause, Report
from claudette.leases.models import LeasedJob


def text_hash(text: str) -> str:
    """Names a clause by its words, however they were wrapped."""
    return hashlib.blake2b(" ".join(text.split()).encode(), digest_size=16).hexdigest()


def named(words: Iterable[str], *fields: str) -> models.Q:
    """Each word is in one of the fields. On SQLite, `icontains` would tell "Ä" from "ä"."""
    anywhere = ([(f"{field}__iregex", re.escape(word)) for field in fields] for word in words)
    return models.Q(*(models.Q(*tests, _connector="OR") for tests in anywhere))


class WrittenOnce(models.Model):
    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} is immutable: add another.")
        super().save(*args, **kwargs)


class Preferences(models.Model):
    """At most one row for each workspace. Without it, the defaults hold."""

    workspace = models.OneToOneField(Workspace, models.CASCADE, primary_key=True, related_name="+")

    class Meta:
        abstract = True

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        return cls._default_manager.filter(workspace=workspace).first() or cls(workspace=workspace)


class Document(Dated):
    """One contract as it was handed in. The fields from `status` on sum up what stands in its report."""

    class Status(models.TextChoices):
        PENDING = "pending", _("waiting")
        ANALYZED = "analyzed", _("analysed")
        PARTIAL = "partial", _("incomplete")
        FAILED = "failed", _("not read")
        CANCELLED = "cancelled", _("cancelled")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="documents", db_index=False)
    name = models.CharField(max_length=255)
    uploaded_as = models.CharField(max_length=255, blank=True)  # what it was called before it was renamed
    url = models.TextField(blank=True)
    size = models.IntegerField(default=0)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    reviewed = models.BooleanField(default=False)  # somebody judged a clause, so retention spares it

    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    current = models.OneToOneField("Analysis", models.SET_NULL, null=True, related_name="+")
    language = models.CharField(max_length=8, blank=True)
    word_count = models.IntegerField(default=0)
    clause_count = models.IntegerField(default=0)
    potentially_count = models.IntegerField(default=0)  # findings of level 2
    clearly_count = models.IntegerField(default=0)  # findings of level 3
    tally = models.JSONField(default=dict)  # category: [findings of level 2, of level 3]
    checked = models.JSONField(default=list)  # the categories that were looked for
    restated_at = models.DateTimeField(null=True)  # when a report or a verdict last changed what stands

    class Meta:
        indexes = [models.Index(fields=["workspace", "-created_at", "-id"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("documents:detail", args=[self.pk])

    @property
    def file_name(self) -> str:
        """Its ending tells the format, whatever the document is called now."""
        return self.uploaded_as or self.name

    @property
    def stem(self) -> str:
        return re.sub(r"\.\w{2,4}$", "", self.name)

    def original(self) -> bytes | None:
        upload = Upload.objects.filter(document=self).first()
        return bytes(upload.data) if upload else None

    @property
    def readable(self) -> bool:
        return self.status in READ


READ = (Document.Status.ANALYZED, Document.Status.PARTIAL)


class Upload(models.Model):
    """The file itself. It is in the database because workers share no disk with the site."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="upload")
    data = models.BinaryField()


class StoredModel(Dated):
    """A model that a workspace trained."""

    workspace = models.ForeignKey(Workspace, models.CASCADE)
    data = models.BinaryField()

    class Meta:
        db_table = "documents_modelfile"


class Configuration(models.Model):
    """What a workspace's analyzer was given at one moment. Immutable, so that work can be pinned to it."""

    workspace = models.ForeignKey(Workspace, models.CASCADE)
    digest = models.CharField(max_length=64)
    pack = models.TextField(blank=True)  # added and reworded rationales
    without = models.JSONField(default=list)
    rules = models.TextField(blank=True)
    model_files = models.JSONField(default=list)  # ids of StoredModel rows
    high_recall = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "digest"], name="configuration_once")]


class Analysis(LeasedJob):
    """One run over one document. Unless cancelled, it ends with exactly one report, which never changes."""

    queue = "analysis"
    handler = "claudette.workflows.analysing.analyse"
    failure_handler = "claudette.workflows.analysing.give_up_analysis"
    max_attempts = 4
    time_limit = 900

    document = models.ForeignKey(Document, models.CASCADE, related_name="analyses")
    configuration = models.ForeignKey(Configuration, models.RESTRICT)
    outcome = models.CharField(max_length=10, blank=True)  # the report's status
    model = models.CharField(max_length=100, blank=True)
    memory = models.CharField(max_length=100, blank=True)
    release = models.CharField(max_length=200, blank=True)  # of the software and model that read the file
    for_comparison = models.BooleanField(default=False)  # its report leaves the document's own in place


class Download(LeasedJob):
    """Fetches a document that was given by its address. Its analysis waits until then."""

    handler = "claudette.workflows.analysing.download"
    failure_handler = "claudette.workflows.analysing.give_up_download"

    analysis = models.OneToOneField(Analysis, models.CASCADE)


class _EncodedClauses(msgspec.Struct):
    clauses: list[msgspec.Raw]


class StoredReport(models.Model):
    analysis = models.OneToOneField(Analysis, models.CASCADE, primary_key=True, related_name="stored")
    packed = models.BinaryField()  # as the model and the rules left it
    verdicts = models.TextField(blank=True)  # the findings that people judged, as JSON

    @staticmethod
    def pack(report: Report) -> bytes:
        return zlib.compress(report.to_json(), 1)

    def json(self) -> bytes:
        return zlib.decompress(self.packed)

    def report(self) -> Report:
        return Report.from_json(self.json())

    def clauses(self, positions: Iterable[int]) -> dict[int, Clause]:
        """Decodes these alone."""
        encoded = msgspec.json.decode(self.json(), type=_EncodedClauses).clauses
        return {at: msgspec.json.decode(encoded[at], type=Clause) for at in positions}


class IndexedClause(models.Model):
    """An index of the current reports, for search and review. A new report replaces a document's rows."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="clauses", db_index=False)
    position = models.IntegerField()  # in `Report.clauses`
    start = models.IntegerField()
    end = models.IntegerField()
    text = models.TextField()
    text_hash = models.CharField(max_length=32)
    key = models.CharField(max_length=32, default="")  # of its passage, by which verdicts find it
    lead_in = models.TextField(blank=True)  # all of them, the outermost first
    items = models.TextField(blank=True)  # the list that it opens
    section = models.TextField(blank=True)
    page = models.IntegerField(null=True)
    language = models.CharField(max_length=8)
    heading = models.BooleanField(default=False)
    level = models.SmallIntegerField(default=0)  # of the model's worst finding, or 0
    score = models.FloatField(default=0)  # of its strongest finding
    near_miss_score = models.FloatField(default=0)
    near_miss_category = models.TextField(blank=True)

    class Meta:
        db_table = "documents_clause"
        constraints = [models.UniqueConstraint(fields=["document", "position"], name="clause_once")]
        indexes = [
            models.Index(fields=["workspace", "text_hash"]),
            models.Index(fields=["workspace", "key"]),
            models.Index(
                fields=["workspace", "-near_miss_score"],
                condition=models.Q(near_miss_score__gt=0),
                name="clause_near_misses",
            ),
        ]

    def get_absolute_url(self) -> str:
        return f"{reverse('documents:detail', args=[self.document_id])}#c{self.position}"


class IndexedFinding(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="findings")
    clause = models.ForeignKey(IndexedClause, models.CASCADE, related_name="findings")
    category = models.TextField()
    level = models.SmallIntegerField()  # as the model and the rules gave it; 0 if only a person did
    standing = models.SmallIntegerField(default=0)  # the level after verdicts; 0 if it does not count
    score = models.FloatField()
    rationale_id = models.TextField()  # the first of them
    rationale_ids = models.JSONField(default=list)

    class Meta:
        db_table = "documents_finding"
        indexes = [
            models.Index(fields=["workspace", "category", "level"]),
            models.Index(fields=["workspace", "rationale_id"]),
        ]


class Feedback(Dated):
    """One click on a result page. Append-only: a person's latest word on a clause and category counts."""

    class Kind(models.TextChoices):
        RIGHT = "right", _("right")
        WRONG = "wrong", _("wrong")
        OTHER_RATIONALE = "other_rationale", _("another rationale fits better")
        MISSED = "missed", _("missed")
        WITHDRAWN = "withdrawn", _("withdrawn")

    workspace = models.ForeignKey(Workspace, models.CASCADE)
    document = models.ForeignKey(Document, models.CASCADE, related_name="feedback")
    analysis = models.ForeignKey(Analysis, models.CASCADE)
    position = models.IntegerField()
    text = models.TextField()
    text_hash = models.CharField(max_length=32)
    kind = models.CharField(max_length=20, choices=Kind)
    category = models.TextField()
    rationale_id = models.TextField(blank=True)
    model = models.CharField(max_length=100)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    author = models.CharField(max_length=200)  # the person's or the key's name

    @classmethod
    def standing(cls, rows: "models.QuerySet[Feedback]") -> list["Feedback"]:
        """Each person's latest word on each clause and category, unless they withdrew it."""
        latest = {
            (row.document_id, row.text_hash, row.category, row.author): row for row in rows.order_by("pk")
        }
        return [row for row in latest.values() if row.kind != cls.Kind.WITHDRAWN]


class CachedScore(models.Model):
    """What the model made of a clause, under a hash. It goes with the documents of the run that wrote it."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, db_index=False)
    run = models.UUIDField(db_index=True)  # an analysis's lease
    key = models.BinaryField()
    value = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["workspace", "key"])]
