"""A workspace, and a signed-in test client for each role. A client's `user` is its person."""

import pytest

from claudette.accounts.models import Role
from tests.support.factories import client_for, make_document, make_member, make_workspace


@pytest.fixture
def workspace(db):
    return make_workspace()


@pytest.fixture
def owner(workspace):
    return client_for(make_member(workspace, Role.OWNER))


@pytest.fixture
def expert(workspace):
    return client_for(make_member(workspace, Role.EXPERT))


@pytest.fixture
def annotator(workspace):
    return client_for(make_member(workspace, Role.ANNOTATOR))


@pytest.fixture
def viewer(workspace):
    return client_for(make_member(workspace, Role.VIEWER))


@pytest.fixture
def stranger(db):
    """The owner of another workspace."""
    return client_for(make_member(make_workspace(), Role.OWNER))


@pytest.fixture
def document(workspace):
    """`factories.TERMS`, stored with its findings."""
    return make_document(workspace)
