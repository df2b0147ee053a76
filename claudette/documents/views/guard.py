from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import wraps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBadRequest, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import get_language

from claudette.accounts.access import MemberRequest, Method, View, owned, requires
from claudette.accounts.models import Role
from claudette.documents.models import Document
from claudette.translation import translator


def for_document(role: Role, only: Method | None = None, by_link: bool = False) -> Callable[[View], View]:
    """Turns a view's `pk` into its document, for members with this role.

    With `by_link`, whoever has the address of an anonymous upload is let in too.
    """

    def decorate(view: View) -> View:
        @requires(role, only)
        @wraps(view)
        def for_members(request: MemberRequest, pk: UUID, **kwargs: Any) -> HttpResponseBase:
            return view(request, owned(request, Document, pk), **kwargs)

        @wraps(for_members)
        def guarded(request: MemberRequest, pk: UUID, **kwargs: Any) -> HttpResponseBase:
            if by_link and settings.ANONYMOUS_UPLOADS:
                document = Document.objects.filter(pk=pk).select_related("workspace").first()
                if document is None or (
                    document.workspace.anonymous and link_expiry(document) <= timezone.now()
                ):
                    raise Http404
                if document.workspace.anonymous:
                    return view(request, document, **kwargs)
            return for_members(request, pk, **kwargs)

        return guarded

    return decorate


def link_expiry(document: Document) -> datetime:
    return document.created_at + timedelta(hours=settings.ANONYMOUS_HOURS)


def may_delete(request: MemberRequest, document: Document) -> bool:
    if document.workspace.anonymous:
        return True
    own = document.created_by_id == request.user.pk
    return request.role >= (Role.ANNOTATOR if own else Role.EXPERT)


def reader_language() -> str:
    return get_language() or settings.LANGUAGE_CODE


def translated(stored: object) -> str:
    """A notice or error that was written in English, in the reader's language."""
    return translator(reader_language()).stored(str(stored))


def numbers_in(data: QueryDict, name: str) -> list[int]:
    """Only those that a database can hold."""
    return [int(value) for value in data.getlist(name) if value.isdecimal() and len(value) < 19]


def show(request: MemberRequest, page: str, part: str, context: dict[str, Any]) -> HttpResponse:
    """htmx gets the part that changed, and a plain link or form the whole page."""
    return render(request, part if request.htmx else page, context)


@contextmanager
def telling(request: MemberRequest, refused: type[Exception]) -> Iterator[None]:
    """Such an error ends the block, and the person reads it on the next page."""
    try:
        yield
    except refused as error:
        messages.error(request, str(getattr(error, "message", error)))


def refusal(reason: object) -> HttpResponse:
    return HttpResponseBadRequest(str(reason), content_type="text/plain; charset=utf-8")
