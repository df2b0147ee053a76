"""The parts of the OpenAPI document that django-ninja cannot work out from the views."""

from collections.abc import Iterable
from typing import Any

from ninja import Header, NinjaAPI
from ninja.openapi.schema import REF_TEMPLATE, OpenAPISchema
from pydantic.json_schema import models_json_schema

from claudette.api import problems
from claudette.api.schemas import NewBatch, Problem

FILE = {"type": "string", "format": "binary"}
IDEMPOTENCY_KEY: Any = Header(
    "", alias="Idempotency-Key", description="Makes it safe to send a request again."
)
_PROBLEMS = {
    401: "The key is missing, wrong or revoked.",
    403: "The key lacks the scope.",
    404: "The workspace has no such thing.",
    409: "The request fits the schema, but cannot be carried out.",
    422: "The request does not fit the schema.",
    429: "Too many requests: wait for `Retry-After` seconds.",
    503: "The database is away: wait for `Retry-After` seconds.",
}
_BODY_PROBLEMS = {
    400: "The body cannot be parsed.",
    411: "The body has no Content-Length.",
    413: "The request is past a limit.",
    415: "The body's type is not accepted.",
}


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**options)
        _, more = models_json_schema(
            [(NewBatch, "validation"), (Problem, "validation")], ref_template=REF_TEMPLATE
        )
        schema["components"]["schemas"] |= more["$defs"]
        for path in schema["paths"].values():
            for operation in path.values():
                statuses = _PROBLEMS | (_BODY_PROBLEMS if "requestBody" in operation else {})
                operation["responses"] |= {
                    status: {
                        "description": meaning,
                        "content": {problems.MEDIA_TYPE: {"schema": ref("Problem")}},
                    }
                    for status, meaning in statuses.items()
                }
        return schema


def ref(name: str) -> dict[str, str]:
    return {"$ref": REF_TEMPLATE.format(model=name)}


def takes(bodies: dict[str, Any]) -> dict[str, Any]:
    """For a view that reads its own body, of any of these types."""
    content = {media_type: {"schema": schema} for media_type, schema in bodies.items()}
    return {"requestBody": {"required": True, "content": content}}


def form(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": {name: schema}, "required": [name], "additionalProperties": False}


def gives(media_types: Iterable[str]) -> dict[str, Any]:
    """For a view that answers with a file."""
    return {"responses": {200: {"content": {name.partition(";")[0]: {} for name in media_types}}}}
