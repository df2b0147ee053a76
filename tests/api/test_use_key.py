import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError

from claudette.accounts.models import AuditEvent
from claudette.api import batches, limits
from claudette.api.models import ApiKey, Scope
from claudette.api.v1 import api as v1
from tests.api.clients import ApiClient, problem, texts

CALLS = [
    (method.upper(), path) for path, calls in v1.get_openapi_schema()["paths"].items() for method in calls
]


def apikey(*arguments):
    call_command("apikey", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


def test_the_command_prints_only_the_key_and_keeps_only_its_hash(client, db):
    key = apikey("create", "--workspace", "Legal")
    assert re.fullmatch(r"clk_\w{48}\n", key)
    assert key.strip() not in str([*ApiKey.objects.values(), *AuditEvent.objects.values()]) + apikey("list")
    headers = {"Authorization": f"Bearer {key.strip()}"}
    assert client.get("/api/v1/batches", headers=headers).status_code == 200
    apikey("revoke", apikey("list").split()[0])
    assert problem(client.get("/api/v1/batches", headers=headers)) == (401, "unauthorized")
    with pytest.raises(CommandError, match="--workspace"):
        apikey("create", "--workspace", " ")


def test_every_call_needs_a_key_and_a_scope(owner, workspace):
    reader, nobody = ApiClient(workspace, [Scope.READ]), ApiClient(workspace, [])
    for method, path in CALLS:
        path = re.sub(r"{\w+}", "1", path)
        for headers in ({}, {"Authorization": "Bearer clk_wrong"}):
            response = owner.generic(method, path, headers=headers)  # being signed in is no key
            assert (problem(response), response["WWW-Authenticate"]) == ((401, "unauthorized"), "Bearer")
        assert problem((nobody if method == "GET" else reader).generic(method, path)) == (
            403,
            "scope_missing",
        )


def test_another_workspaces_things_are_not_found(api, other_api, document, receiver):
    ids = {
        "batches": api.start(*texts(1)).rpartition("/")[2],
        "documents": document.pk,
        "services": api.send("/services", {"name": "Acme"}).json()["id"],
        "webhooks": api.send("/webhooks", {"url": receiver.url}).json()["id"],
        "rationales": api.send("/rationales", {"category": "fees", "level": 2, "text": "Fees."}).json()["id"],
    }
    bodies = {
        "feedback": {"position": 2, "kind": "right", "category": "unilateral_termination"},
        "versions": {"document": str(document.pk)},
    }
    for method, path in CALLS:
        kind = path.split("/")[3]
        if "{id}" in path and kind in ids and (method, kind) != ("PUT", "rationales"):
            body = bodies.get(path.rpartition("/")[2], {"name": "Other"})
            assert problem(other_api.send(path.format(id=ids[kind]), body, method)) == (404, "not_found"), (
                path
            )
    for kind in ("batches", "documents", "findings", "services", "webhooks"):
        assert api.get(f"/{kind}").json()["items"] and not other_api.get(f"/{kind}").json()["items"]
    assert other_api.get("/compare", {"old": document.pk, "new": document.pk}).status_code == 404


@pytest.mark.parametrize("limit", [3, 200])
def test_too_many_requests_get_429_with_retry_after(api, other_api, monkeypatch, limit):
    monkeypatch.setattr(limits, "REQUESTS_PER_MINUTE", limit)
    assert {api.get("/services").status_code for _ in range(limit)} == {200}
    refused = api.get("/services")
    assert problem(refused) == (429, "rate_limited") and 0 < int(refused["Retry-After"]) <= 60
    assert other_api.get("/services").status_code == 200


def test_wrong_addresses_methods_and_outages_are_problems_too(api, monkeypatch):
    assert problem(api.post("/batches/")) == problem(api.get("/batches/no-such-id")) == (404, "not_found")
    assert problem(api.get("/analyze")) == (405, "wrong_method")
    assert problem(api.generic("POST", "/services", "{", "application/json")) == (400, "malformed")
    batch = api.start(*texts(1))

    def away(batch):
        raise OperationalError

    monkeypatch.setattr(batches, "state_of", away)
    assert problem(api.get(batch)) == (503, "unavailable")
