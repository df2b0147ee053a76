"""Reads a request that hands in documents: JSON, multipart files, or one file as the whole body."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import Any, TypeVar

import pydantic
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import TooManyFilesSent
from django.core.files import File
from django.http import HttpRequest
from django.utils.translation import gettext as _

from claudette.api import limits
from claudette.api.entries import Incoming, from_archive, from_file, from_files, from_json
from claudette.api.problems import ProblemError, invalid
from claudette.api.schemas import NewBatch, NewDocument
from claudette.reading.document import ReadError
from claudette.reading.limits import MEGABYTE

JSON, MULTIPART, ZIP = "application/json", "multipart/form-data", "application/zip"
_ZIP_TYPES = (ZIP, "application/x-zip-compressed")
Model = TypeVar("Model", bound=pydantic.BaseModel)


@dataclass(frozen=True, slots=True)
class Intake:
    entries: list[Incoming]
    documents: list[NewDocument] = field(default_factory=list)
    files: list[File] = field(default_factory=list)

    def fingerprint(self) -> str:
        """The same for the same documents, whatever the JSON's spacing or the multipart boundary."""
        digest = hashlib.sha256()
        for document in self.documents:
            digest.update(json.dumps(vars(document)).encode())
        for file in self.files:
            digest.update(json.dumps([file.name, file.size]).encode())
            for chunk in file.chunks():
                digest.update(chunk)
        return digest.hexdigest()


@contextmanager
def batch_in(request: HttpRequest) -> Iterator[Intake]:
    _check_length(request)
    if request.content_type == JSON:
        documents = _parsed(request, NewBatch).documents
        yield Intake(checked(map(from_json, documents)), documents)
    elif request.content_type == MULTIPART:
        with _uploaded(request) as files:
            yield Intake(checked(from_files(files)), files=files)
    elif request.content_type in _ZIP_TYPES:
        with _spooled(request, "batch.zip") as file:
            try:
                entries = from_archive(file)
            except ReadError as error:
                raise ProblemError(400, error.code, error.message) from error
            yield Intake(checked(entries), files=[file])
    else:
        raise _unsupported(JSON, MULTIPART, ZIP)


@contextmanager
def document_in(request: HttpRequest, filename: str) -> Iterator[Intake]:
    _check_length(request)
    if request.content_type == JSON:
        document = _parsed(request, NewDocument)
        yield Intake([from_json(document)], [document])
    elif request.content_type == MULTIPART:
        with _uploaded(request) as files:
            if len(files) > 1:
                raise invalid([(["body"], "Send one file here, and several to /batches.")])
            yield Intake([from_file(files[0])], files=files)
    elif request.content_type == "application/x-www-form-urlencoded":  # curl's default: it may be anything
        raise _unsupported(JSON, MULTIPART, "the file's own type")
    else:
        with _spooled(request, filename) as file:
            yield Intake([from_file(file)], files=[file])


def checked(entries: Iterable[Incoming]) -> list[Incoming]:
    """Refuses what cannot be one batch."""
    found = []
    for entry in entries:
        found.append(entry)
        if len(found) > limits.BATCH_DOCUMENTS:
            raise _too_many()
    if sum(entry.size for entry in found if entry.fits) > limits.FILES_BYTES:
        raise _too_large(
            _("Unpacked, the documents have more than %(most)d MB. Split the batch."), limits.FILES_BYTES
        )
    for custom_id, count in Counter(entry.custom_id for entry in found if entry.custom_id).most_common(1):
        if count > 1:
            detail = f"The custom_id {custom_id!r} is given {count} times, so its results would be mixed up."
            raise ProblemError(409, "duplicate_custom_id", detail)
    return _told_apart(found)


def _told_apart(entries: list[Incoming]) -> list[Incoming]:
    """A document without a `custom_id` goes by its name, so a second `terms.pdf` becomes `terms (2).pdf`."""
    taken = {entry.custom_id for entry in entries}
    copies: Counter[str] = Counter()
    apart = []
    for entry in entries:
        name = entry.name
        suffix = PurePosixPath(name).suffix[:9]
        stem = name.removesuffix(suffix)
        while entry.read and not entry.custom_id and name in taken:
            copies[stem] += 1
            name = f"{stem} ({copies[stem] + 1}){suffix}"
        taken.add(entry.custom_id or name)
        apart.append(replace(entry, name=name))
    return apart


def parse_json(data: bytes) -> Any:
    try:
        return json.loads(data, parse_float=_number)
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise ProblemError(400, "malformed", f"The body is not JSON in UTF-8: {cause}.") from error


def _number(digits: str) -> float:
    """To JSON Schema, 2.0 is an integer."""
    number = float(digits)
    return int(number) if number.is_integer() else number


def _parsed(request: HttpRequest, model: type[Model]) -> Model:
    try:
        return model.model_validate(parse_json(request.read()))
    except pydantic.ValidationError as error:
        faults = error.errors(include_url=False, include_input=False)
        raise invalid((("body", *fault["loc"]), fault["msg"]) for fault in faults) from error


@contextmanager
def _uploaded(request: HttpRequest) -> Iterator[list[File]]:
    # Spooled first: of an upload that was cut off, Django would keep the files that had arrived.
    with _spooled(request, "") as body:
        body.seek(0)
        try:
            fields, parts = request.parse_file_upload(request.META, body)  # type: ignore[arg-type]
        except TooManyFilesSent as error:
            raise _too_many() from error
    with ExitStack() as closing:
        files: list[File] = [closing.enter_context(file) for name in parts for file in parts.getlist(name)]
        # Or a document whose part lacks a file name would be dropped in silence.
        for name in fields:
            raise invalid([(["body", name], "Each part must be a named file, as from curl -F files=@NAME.")])
        if not files:
            raise invalid([(["body", "files"], "Send at least one file.")])
        yield files


@contextmanager
def _spooled(request: HttpRequest, name: str) -> Iterator[File]:
    with TemporaryFile() as spool:
        shutil.copyfileobj(request, spool)
        file = File(spool, name)
        file.size = spool.tell()
        if file.size != int(request.headers.get("Content-Length") or 0):
            raise ProblemError(400, "malformed", "The body is shorter than its Content-Length.")
        yield file


def _check_length(request: HttpRequest) -> None:
    if "Transfer-Encoding" in request.headers:  # Django would read it as an empty body
        raise ProblemError(411, "length_required", "Send the body with a Content-Length, not in chunks.")
    if request.headers.get("Content-Encoding", "identity") != "identity":
        raise ProblemError(415, "unsupported_type", "Send the body as it is. To save bandwidth, send a ZIP.")
    limit = limits.JSON_BYTES if request.content_type == JSON else limits.FILES_BYTES
    if int(request.headers.get("Content-Length") or 0) > limit:
        raise _too_large(_("The body has more than %(most)d MB. Split the batch."), limit)


def _too_large(detail: str, limit: int) -> ProblemError:
    return ProblemError(413, "too_large", detail % {"most": limit // MEGABYTE})


def _too_many() -> ProblemError:
    detail = _("A batch holds up to %(most)s documents. Split it.") % {
        "most": intcomma(limits.BATCH_DOCUMENTS)
    }
    return ProblemError(413, "too_large", detail)


def _unsupported(*types: str) -> ProblemError:
    return ProblemError(415, "unsupported_type", f"Set the Content-Type to one of: {', '.join(types)}.")
