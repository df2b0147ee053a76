"""The JSON of batches and documents, and the pieces that other endpoints' schemas share."""

from datetime import date, datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from claudette.api import limits

_STORABLE = r"^[^\x00]*$"  # PostgreSQL holds no NUL
Name = Annotated[str, Field(min_length=1, max_length=255, pattern=_STORABLE)]
Prose = Annotated[str, Field(max_length=2_000, pattern=_STORABLE)]
WebAddress = Annotated[str, Field(max_length=2_000, pattern=r"^https?://[^\x00-\x20]+$")]
Level = Annotated[int, Field(ge=2, le=3, description="2 is potentially unfair, and 3 clearly unfair.")]
Id = Annotated[UUID, Field(strict=False)]
# Left to pydantic, a number would pass as a Unix time.
Day = Annotated[date, BeforeValidator(lambda value: date.fromisoformat(str(value)))]
BatchStatus = Literal["queued", "running", "completed", "cancelled"]
DocumentStatus = Literal["pending", "analyzed", "partial", "failed", "cancelled"]


class Input(BaseModel):
    """A mistyped field is an error, and is not ignored."""

    model_config = ConfigDict(strict=True, extra="forbid")


class Output(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Fault(Output):
    location: str
    detail: str


class Problem(Output):
    """An error, as in RFC 9457."""

    type: str
    title: str
    status: int
    code: str = Field(description="Stable, for programs.")
    detail: str
    errors: list[Fault] = []


class NewDocument(Input):
    """Has exactly one of `text`, `content_base64` and `url`, or else it gets a failed report."""

    model_config = ConfigDict(
        extra="ignore",  # one odd document should not sink a batch
        json_schema_extra={"examples": [{"custom_id": "acme", "text": "We may close your account at will."}]},
    )

    custom_id: Name | None = Field(None, description="Your own id, unique in the batch.")
    filename: Name | None = Field(None, description="The report's `source`.")
    text: str | None = Field(None, description="Read as a file with this text and name would be.")
    content_base64: str | None = Field(None, description="A file's bytes, such as a PDF's.")
    url: Prose | None = Field(None, description="A public address for the server to fetch.")


class NewBatch(Input):
    documents: list[NewDocument] = Field(min_length=1, max_length=limits.BATCH_DOCUMENTS)


class Counts(Output):
    """These always sum to the batch's `total`."""

    queued: int
    running: int
    analyzed: int
    partial: int
    failed: int
    cancelled: int
    deleted: int


class BatchState(Output):
    id: UUID
    status: BatchStatus
    total: int
    counts: Counts
    created_at: datetime
    finished_at: datetime | None


class StoredDocument(Output):
    id: UUID
    name: str
    url: str
    status: DocumentStatus
    batch: UUID | None
    custom_id: str | None
    language: str
    model: str | None
    word_count: int
    clause_count: int
    potentially_count: int
    clearly_count: int
    tally: dict[str, list[int]] = Field(description="For each category, its findings of level 2 and 3.")
    checked: list[str] = Field(description="The categories that were looked for. Others are unknown.")
    reviewed: bool
    created_at: datetime
