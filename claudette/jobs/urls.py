from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.urls import path

from claudette.accounts.access import public
from claudette.documents.progress import worker_problem


@public
def healthz(request: HttpRequest) -> JsonResponse:
    """200 once a document can be analysed."""
    try:
        status = "no worker is ready" if worker_problem() else "ok"
    except Error:
        status = "the database is unreachable"
    return JsonResponse({"status": status}, status=200 if status == "ok" else 503)


@public
def livez(request: HttpRequest) -> JsonResponse:
    """200 while the web server answers."""
    return JsonResponse({"status": "ok"})


app_name = "jobs"
urlpatterns = [path("healthz", healthz, name="healthz"), path("livez", livez, name="livez")]
