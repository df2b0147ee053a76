"""Documents as clients hand them in. A bad one becomes a failed submission, and spares the others."""

import base64
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.core.files import File

from claudette.analysis.report import Failure
from claudette.api.schemas import NewDocument
from claudette.documents.submitting import Submission
from claudette.reading.document import ZIP_DAMAGE, DamagedError, ReadError
from claudette.reading.limits import BYTES

_LITTER = {"__macosx", "thumbs.db", "desktop.ini"}
_ENCRYPTED, _NAME_IN_UTF8 = 0x1, 0x800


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
    """Nothing is unpacked to disk, so a member's path is only its name. Raises ReadError."""
    try:
        archive = ZipFile(file)
    except ZIP_DAMAGE as error:
        raise DamagedError("ZIP") from error
    members = [member for member in archive.infolist() if _is_document(_name(member))]
    if not members:
        raise ReadError("empty", "The ZIP holds no documents.")
    return [Incoming(_name(each), partial(_unpacked, archive, each), each.file_size) for each in members]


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


def _unpacked(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise ReadError("encrypted", "This ZIP has a password. Pack the files without one, and retry.")
    # With the other methods zipfile puts no bound on what one chunk unpacks to.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ReadError("unsupported_format", "Pack the ZIP with ordinary (deflate) compression.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except ZIP_DAMAGE as error:
        raise DamagedError("ZIP") from error


def _name(member: ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & _NAME_IN_UTF8:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            return name.encode("cp437").decode()
    return name


def _is_document(name: str) -> bool:
    """Not a folder, nor what macOS, Windows, Word or git leave in one."""
    parts = [part for part in name.lower().split("/") if part not in (".", "..")]
    hidden = any(part in _LITTER or part.startswith((".", "~$")) for part in parts)
    return not hidden and not name.endswith("/")


def _whole(file: File) -> bytes:
    file.seek(0)
    return file.read()


def _fail(error: ReadError) -> bytes:
    raise error
