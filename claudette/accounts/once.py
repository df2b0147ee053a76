"""Sending a form twice stores it once.

Each form carries a random mark, which `{% csrf_token %}` adds, or base.js for htmx. A request with the mark
and the content of an earlier one waits for that one, and is then sent where it led.
"""

import time
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db import connection
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from claudette.accounts.access import MemberRequest, previous_page
from claudette.accounts.models import SentForm

MARK_FIELD, MARK_HEADER = "form_mark", "Form-Mark"
PATIENCE_SECONDS = 60
Handler = Callable[[MemberRequest], HttpResponse]


def store_once(get_response: Handler) -> Handler:
    def middleware(request: MemberRequest) -> HttpResponse:
        is_form = request.method == "POST" and not request.path_info.startswith("/api/")
        if not (is_form and (mark := request.headers.get(MARK_HEADER) or request.POST.get(MARK_FIELD))):
            return get_response(request)
        digest, deadline = _digest(request, mark), time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            sent, first = SentForm.objects.get_or_create(digest=digest)
            if first:
                return _answer_first(request, sent, get_response)
            if sent.led_to:
                messages.info(request, _("That had been sent already, and was not stored a second time."))
                return HttpResponseClientRedirect(sent.led_to) if request.htmx else redirect(sent.led_to)
            time.sleep(0.1)
        return render(request, "accounts/still_storing.html", status=409)

    return middleware


def _answer_first(request: MemberRequest, sent: SentForm, get_response: Handler) -> HttpResponse:
    session, wrote = request.session.session_key, False

    def notice_writes(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        nonlocal wrote
        wrote = wrote or sql.startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *rest)

    with connection.execute_wrapper(notice_writes):
        response = get_response(request)
    # What was refused may be tried again. So may signing in, whose cookie only its own answer carries.
    if wrote and response.status_code < 400 and request.session.session_key == session:
        # The answer itself is not kept, since it may show a secret or contract text.
        sent.led_to = response.get("Location") or response.get("HX-Redirect") or previous_page(request)
        sent.save()
    else:
        sent.delete()
    return response


def _digest(request: MemberRequest, mark: str) -> str:
    fields = [field for field in request.POST.lists() if field[0] != "csrfmiddlewaretoken"]
    sending = ascii((mark, request.user.pk, request.get_full_path(), fields))
    digest = salted_hmac("sent form", sending, algorithm="sha256")
    for name in request.FILES:
        for file in request.FILES.getlist(name):
            digest.update(ascii((name, file.name, file.size)).encode())
            for chunk in file.chunks():
                digest.update(chunk)
            file.seek(0)
    return digest.hexdigest()
