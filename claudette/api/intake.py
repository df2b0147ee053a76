"""Reads a request that hands in documents: JSON, multipart files, or one file as the whole body."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import Any, TypeVar

import pydantic
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import TooManyFilesSent
from django.core.files import File
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from claudette.accounts.links import digest_of
from claudette.api import limits
from claudette.api.entries import Incoming, from_archive, from_file, from_files, from_json
from claudette.api.keys import KeyRequest
from claudette.api.models import FirstAnswer
from claudette.api.problems import ProblemError, invalid
from claudette.api.schemas import NewBatch, NewDocument
from claudette.reading.document import ReadError
from claudette.reading.limits import MEGABYTE

JSON, MULTIPART, ZIP = "application/json", "multipart/form-data", "application/zip"
_ZIP_TYPES = (ZIP, "application/x-zip-compressed")
Model = TypeVar("Model", bound=pydantic.BaseModel)


class Intake(ExitStack):
    """The documents of one request. Their files stay open for the length of a `with`."""

    def __init__(self, request: KeyRequest) -> None:
        super().__init__()
        _check_length(request)
        self._request = request
        self._documents: list[NewDocument] = []
        self._files: list[File] = []

    def batch(self) -> list[Incoming]:
        if self._request.content_type == JSON:
            self._documents = self._parsed(NewBatch).documents
            return checked(map(from_json, self._documents))
        if self._request.content_type == MULTIPART:
            return checked(from_files(self._uploaded()))
        if self._request.content_type not in _ZIP_TYPES:
            raise _unsupported(JSON, MULTIPART, ZIP)
        try:
            return checked(from_archive(self._spooled("batch.zip")))
        except ReadError as error:
            raise ProblemError(400, error.code, error.message) from error

    def document(self, filename: str) -> Incoming:
        if self._request.content_type == JSON:
            self._documents = [self._parsed(NewDocument)]
            return from_json(self._documents[0])
        if self._request.content_type == "application/x-www-form-urlencoded":  # curl's default, for anything
            raise _unsupported(JSON, MULTIPART, "the file's own type")
        files = self._uploaded() if self._request.content_type == MULTIPART else [self._spooled(filename)]
        if len(files) > 1:
            raise invalid([(["body"], "Send one file here, and several to /batches.")])
        return from_file(files[0])

    def once(self, key: str, act: Callable[[], str]) -> tuple[str, dict[str, str]]:
        """Acts once for each `Idempotency-Key`. Returns the first answer, and headers for the response.

        The key is stored in the transaction that acts. So a request that races waits on the key's unique
        index and then finds the answer, and one that is cut off leaves the key unused.
        """
        if not key:
            return act(), {}
        asked = digest_of(f"{self._request.path} {self._fingerprint()}")
        with transaction.atomic():
            reply, first = FirstAnswer.objects.get_or_create(
                workspace=self._request.workspace, key=digest_of(key), defaults={"request": asked}
            )
            if first:
                reply.answer = act()
                reply.save(update_fields=["answer"])
        if reply.request != asked:
            detail = "This Idempotency-Key was used for a different request. Give each request its own key."
            raise ProblemError(409, "idempotency_key_reused", detail)
        return reply.answer, {} if first else {"Idempotent-Replayed": "true"}

    def _fingerprint(self) -> str:
        """The same for the same documents, whatever the JSON's spacing or the multipart boundary."""
        digest = hashlib.sha256()
        for document in self._documents:
            digest.update(json.dumps(vars(document)).encode())
        for file in self._files:
            digest.update(json.dumps([file.name, file.size]).encode())
            for chunk in file.chunks():
                digest.update(chunk)
        return digest.hexdigest()

    def _parsed(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(parse_json(self._request.read()))
        except pydantic.ValidationError as error:
            faults = error.errors(include_url=False, include_input=False)
            raise invalid((("body", *fault["loc"]), fault["msg"]) for fault in faults) from error

    def _uploaded(self) -> list[File]:
        # Spooled first: of an upload that was cut off, Django would keep the files that had arrived.
        with self._spooled("") as body:
            body.seek(0)
            try:
                fields, parts = self._request.parse_file_upload(self._request.META, body)  # type: ignore[arg-type]
            except TooManyFilesSent as error:
                raise _too_many() from error
        self._files = [self.enter_context(file) for name in parts for file in parts.getlist(name)]
        # Or a document whose part lacks a file name would be dropped in silence.
        for name in fields:
            raise invalid([(["body", name], "Each part must be a named file, as from curl -F files=@NAME.")])
        if not self._files:
            raise invalid([(["body", "files"], "Send at least one file.")])
        return self._files

    def _spooled(self, name: str) -> File:
        file = File(self.enter_context(TemporaryFile()), name)  # noqa: SIM115
        shutil.copyfileobj(self._request, file)
        file.size, self._files = file.tell(), [file]
        if file.size != int(self._request.headers.get("Content-Length") or 0):
            raise ProblemError(400, "malformed", "The body is shorter than its Content-Length.")
        return file


def checked(entries: Iterable[Incoming]) -> list[Incoming]:
    """Refuses what cannot be one batch."""
    found = list(islice(entries, limits.BATCH_DOCUMENTS + 1))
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
