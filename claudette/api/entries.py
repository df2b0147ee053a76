"""Documents as clients hand them in. A bad one becomes a failed submission, and spares the others."""

import base64
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from django.core.files import File

from claudette.analysis.report import Failure
from claudette.api.archives import Archive
from claudette.api.schemas import NewDocument
from claudette.documents.submitting import Submission
from claudette.reading.document import ReadError
from claudette.reading.limits import BYTES


@dataclass(frozen=True, slots=True)
class Incoming:
    """Its bytes are read only when it is stored, so that a batch is never in memory all at once."""

    name: str
    read: Callable[[], bytes] | None  # None for an address
    size: int = 0
    url: str = ""
    custom_id: str = ""

    @property
    def fits(self) -> bool:
        return self.size <= BYTES.most

    def submission(self) -> Submission:
        try:
            BYTES.check(self.size)
            return Submission(self.name, self.read() if self.read else None, self.url)
        except ReadError as error:
            return Submission(self.name, failure=Failure(error.code, error.message))


def from_json(document: NewDocument) -> Incoming:
    custom_id = document.custom_id or ""
    name = document.filename or document.url or custom_id or "text.txt"
    if document.url and document.text is None and document.content_base64 is None:
        return Incoming(name, None, url=document.url, custom_id=custom_id)
    size = len(document.text or "") + len(document.content_base64 or "") * 3 // 4
    return Incoming(name, partial(_content, document), size, custom_id=custom_id)


def from_file(file: File) -> Incoming:
    return Incoming(file.name or "", partial(_whole, file), file.size)


def from_archive(file: File) -> list[Incoming]:
    """Raises ReadError."""
    archive = Archive(file)
    members = archive.members()
    if not members:
        raise ReadError("empty", "The ZIP holds no documents.")
    return [Incoming(name, partial(archive.read, member), member.file_size) for name, member in members]


def from_files(files: list[File]) -> Iterator[Incoming]:
    """A ZIP stands for the documents in it. It goes by its name, since a DOCX is a ZIP too."""
    for file in files:
        name = file.name or ""
        try:
            yield from from_archive(file) if name.lower().endswith(".zip") else [from_file(file)]
        except ReadError as error:
            yield Incoming(name, partial(_fail, error))


def _content(document: NewDocument) -> bytes:
    match document.text, document.content_base64, document.url:
        case str(text), None, None | "":
            return text.encode(errors="replace")
        case None, str(encoded), None | "":
            try:
                return base64.b64decode("".join(encoded.split()), validate=True)
            except ValueError as error:
                raise ReadError("invalid_document", "content_base64 is not valid base64.") from error
    raise ReadError("invalid_document", "Give a document exactly one of text, content_base64 and url.")


def _whole(file: File) -> bytes:
    file.seek(0)
    return file.read()


def _fail(error: ReadError) -> bytes:
    raise error
