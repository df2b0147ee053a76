"""The small version of benchmarks/faults.py, on the kind of database that the tests use."""

import shutil

import pytest
from django.db import connection

from benchmarks.faults import survive
from tests.operations.deployments import Single, Team, postgres_programs


def test_every_accepted_document_ends_with_the_commands_result():
    if connection.vendor == "postgresql" and not (postgres_programs() and shutil.which("redis-server")):
        pytest.skip("needs initdb, postgres and redis-server")
    lease = {"CLAUDETTE_LEASE_SECONDS": "2"}
    with Team(2, **lease) if connection.vendor == "postgresql" else Single(**lease) as site:
        *faults, (_, verdict) = survive(site, 40)
    assert len(faults) >= 2 and verdict.startswith("all ")
