"""Every error of the API, as an RFC 9457 problem."""

import logging
from collections.abc import Iterable, Mapping
from http import HTTPStatus
from typing import Any

from django.core import exceptions as django_errors
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, JsonResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from ninja import errors as ninja_errors

from claudette.analysis.exports import ExportError
from claudette.review.answers import AnswerError
from rationales import PackError

MEDIA_TYPE = "application/problem+json"
MOST_FAULTS = 20
logger = logging.getLogger(__name__)


class ProblemError(Exception):
    """`code` is for programs, and `detail` for people."""

    def __init__(
        self, status: int, code: str, detail: str, headers: Mapping[str, Any] | None = None, **more: Any
    ) -> None:
        super().__init__(detail)
        self.status, self.code, self.detail, self.headers, self.more = status, code, detail, headers, more

    def response(self) -> JsonResponse:
        body = {"type": "about:blank", "title": HTTPStatus(self.status).phrase, "status": self.status}
        body |= {"code": self.code, "detail": self.detail, **self.more}
        return JsonResponse(body, status=self.status, content_type=MEDIA_TYPE, headers=self.headers)


def invalid(faults: Iterable[tuple[Iterable[str | int], str]]) -> ProblemError:
    """For a request that does not fit the schema. Each fault has a place and a message."""
    errors = [
        {"location": ".".join(map(str, place)), "detail": message}
        for (place, message), _ in zip(faults, range(MOST_FAULTS), strict=False)
    ]
    return ProblemError(422, "invalid", "{location}: {detail}".format(**errors[0]), errors=errors)


def respond(request: HttpRequest, error: Exception) -> JsonResponse:
    problem = _refusal(error) or _mishap(error)
    if problem.status == HTTPStatus.INTERNAL_SERVER_ERROR:
        logger.error("request failed", exc_info=error)
    return problem.response()


def _refusal(error: Exception) -> ProblemError | None:
    match error:
        case ProblemError():
            return error
        case ninja_errors.ValidationError() if all(fault["loc"][0] != "path" for fault in error.errors):
            return invalid((_place(*fault["loc"]), fault["msg"]) for fault in error.errors)
        case Http404() | ninja_errors.ValidationError():
            return ProblemError(404, "not_found", "This workspace has nothing with that id.")
        case ninja_errors.AuthenticationError():
            detail = "Send a valid key as `Authorization: Bearer KEY`. This one is missing, wrong or revoked."
            return ProblemError(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})
        case ninja_errors.HttpError() if isinstance(error.__cause__, ProblemError):  # wrapped by the parser
            return error.__cause__
        case django_errors.ValidationError():
            return ProblemError(409, "refused", " ".join(error.messages))
        case AnswerError() | ExportError() | PackError():
            return ProblemError(409, "refused", str(error))
    return None


def _place(source: str, *path: str | int) -> tuple[str | int, ...]:
    """django-ninja puts the name of the view's own argument after the source."""
    return (source, *(path[1:] if len(path) > 1 or source == "body" else path))


def _mishap(error: Exception) -> ProblemError:
    match error:
        case django_errors.RequestDataTooBig() | django_errors.TooManyFieldsSent():
            return ProblemError(413, "too_large", "The request has too many fields, or too much in them.")
        case MultiPartParserError() | UnreadablePostError() | django_errors.SuspiciousOperation():
            return ProblemError(400, "malformed", "The body is cut short, or is not valid multipart data.")
        case OperationalError() | InterfaceError():
            detail = "The database is not answering. Send the request again, with the same Idempotency-Key."
            return ProblemError(503, "unavailable", detail, {"Retry-After": 2})
    return ProblemError(500, "server_error", "Something went wrong on the server. Its log has details.")
