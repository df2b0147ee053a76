from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from claudette.accounts.workspaces import anonymous_workspace
from claudette.documents.models import Document
from claudette.processes.tasks import delete_expired
from tests.support.factories import make_document


@pytest.fixture(autouse=True)
def switched_on(settings, db):
    settings.ANONYMOUS_UPLOADS = True


def test_the_link_is_the_only_way_to_a_result(client, owner):
    address = client.post("/", {"text": "Secret terms"}).url
    assert "Secret terms" in Client().get(address).text
    assert all("Secret terms" not in each.get("/").text for each in (client, owner))
    client.post(f"{address}delete/")
    assert client.get(address).status_code == 404


def test_a_visitor_reads_the_findings_but_gives_no_feedback(client, owner):
    address = make_document(anonymous_workspace()).get_absolute_url()
    page = client.get(address).text
    assert "Unilateral termination" in page and "Is this finding right?" not in page
    feedback = {"kind": "wrong", "category": "unilateral_termination"}
    assert [each.post(f"{address}clauses/2/feedback/", feedback).status_code for each in (client, owner)] == [
        302,
        404,
    ]


def test_members_documents_stay_private(client, document):
    assert client.get(document.get_absolute_url()).url.startswith("/sign-in/")


def test_switching_off_closes_the_form_and_the_links(client, settings):
    address = client.post("/", {"sample": "1"}).url
    settings.ANONYMOUS_UPLOADS = False
    assert client.get(address).url.startswith("/sign-in/")
    assert client.post("/", {"sample": "1"}).url.startswith("/sign-in/")


def test_there_is_a_rate_limit_and_no_fetching(client, settings):
    settings.ANONYMOUS_UPLOADS_PER_HOUR = 2
    assert client.post("/", {"url": "https://example.org/"}).status_code == 400
    assert [client.post("/", {"sample": "1"}).status_code for _ in range(3)] == [302, 302, 429]


def test_a_link_expires_even_before_the_document_is_swept(client):
    address = client.post("/", {"sample": "1"}).url
    Document.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert client.get(address).status_code == 404
    delete_expired()
    assert not Document.objects.exists()
