from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    explanation = "This form is out of date, or cookies are blocked. Go back, reload the page and try again."
    return render(request, "403.html", {"exception": explanation}, status=403)
