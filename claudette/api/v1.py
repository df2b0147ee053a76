"""Version 1 of the HTTP API, put together."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from ninja import Swagger
from ninja.parser import Parser
from ninja.renderers import JSONRenderer
from pydantic_core import to_json

from claudette.api import problems
from claudette.api.endpoints import batches, documents, findings, models, rationales, services, webhooks
from claudette.api.intake import parse_json
from claudette.api.keys import READ
from claudette.api.openapi import Api
from claudette.api.problems import ProblemError

DESCRIPTION = """Finds clauses in terms of service that may be unfair under EU consumer law, and says why.

Make a key on the site's [API page](/keys/) or with `claudette apikey create --workspace NAME`, and give it to
**Authorize** to try the calls. Errors are RFC 9457 problems."""


class JsonParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return parse_json(request.body)


class JsonRenderer(JSONRenderer):
    """Django's encoder would cut times to the millisecond, unlike webhooks and stored replies."""

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return to_json(data)


api = Api(
    title="Claudette",
    version="1",
    description=DESCRIPTION,
    urls_namespace="v1",
    auth=READ,
    parser=JsonParser(),
    renderer=JsonRenderer(),
    docs=Swagger(settings={"validatorUrl": None, "defaultModelsExpandDepth": 0}),
)
for module in (batches, documents, findings, models, rationales, services, webhooks):
    api.add_router("", module.router)
for kind in list(api._exception_handlers):  # in place of django-ninja's own
    api.add_exception_handler(kind, problems.respond)  # type: ignore[arg-type]


def urls() -> tuple[list[Any], str]:
    patterns, _, namespace = api.urls
    for pattern in patterns:
        if isinstance(pattern, URLPattern):
            pattern.callback = _with_405_as_problem(pattern.callback)
    to_docs = csrf_exempt(RedirectView.as_view(pattern_name="v1:openapi-view"))
    return [path("", to_docs), *patterns, path("<path:rest>", _no_such_call)], namespace


def _with_405_as_problem(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def answer(request: HttpRequest, **arguments: str) -> HttpResponse:
        response = view(request, **arguments)
        if response.status_code != 405:
            return response
        allowed = response["Allow"]
        return ProblemError(
            405, "wrong_method", f"This address takes {allowed}.", {"Allow": allowed}
        ).response()

    return answer


@csrf_exempt
def _no_such_call(request: HttpRequest, rest: str) -> HttpResponse:
    detail = "There is no such call. None ends with a slash, and /api/v1/docs lists them all."
    return ProblemError(404, "not_found", detail).response()
