"""Schemathesis sends what the OpenAPI document allows and what it forbids, and checks every answer."""

import os
import socket

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from claudette.api.endpoints import documents

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", 3))


@pytest.fixture
def schema(live_server, monkeypatch):
    """No made-up address is looked up, no worker runs to fetch one, and no call waits for a worker."""
    look_up = socket.getaddrinfo

    def only_the_site(host, *arguments, **options):
        if host != live_server.thread.host:
            raise socket.gaierror
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_the_site)
    monkeypatch.setattr(documents, "wait_until", lambda *arguments: False)
    return schemathesis.openapi.from_url(f"{live_server.url}/api/v1/openapi.json")


def test_every_call_answers_as_the_document_says(schema, api, document):
    schema.validate()
    # Every call has the real key. Schemathesis then repeats it with none and with a wrong one.
    schema.config.generation.update(with_security_parameters=False)
    headers = {"Authorization": f"Bearer {api.key}"}
    statuses = set()

    def check(case):
        if "/documents/{id}/" in case.path and case.meta.generation.mode.is_positive:
            case.path_parameters["id"] = str(document.pk)
        statuses.add(case.call_and_validate(headers=headers, timeout=60).status_code)

    few = settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    for result in schema.get_all_operations():
        modes = [result.ok().as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
        few(given(st.one_of(modes))(check))()
    assert statuses >= {200, 201, 202, 404, 422}
