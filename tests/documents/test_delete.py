import os
from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from claudette.accounts.models import AuditEvent
from claudette.documents.models import Analysis, CachedScore, Document, StoredReport
from claudette.documents.submitting import Submission, submit
from claudette.knowledge.models import Grouping
from claudette.leases.models import Priority
from claudette.portfolio.deleting import delete_documents
from claudette.processes.tasks import delete_expired
from claudette.review.feedback import give_feedback
from claudette.workflows.analysing import finish
from tests.support.factories import analyse, make_document, run_jobs

SECRET = "Zyxwvut"
TEXT = f"{SECRET} may terminate your account at any time, for any reason, without notice."


def tables_with_secret():
    return [model.__name__ for model in apps.get_models() if SECRET in str(list(model.objects.values()))]


@pytest.mark.django_db(transaction=True)
def test_nothing_of_a_deleted_document_is_left(owner, workspace):
    document = analyse(workspace, TEXT, f"{SECRET}.txt")
    give_feedback(document, 0, "right", "unilateral_termination", by=owner.user)
    assert {"IndexedClause", "Feedback", "Document"} <= set(
        tables_with_secret()
    ) and CachedScore.objects.exists()

    address = f"{document.get_absolute_url()}delete/"
    assert "cannot be undone" in owner.get(address).text
    owner.post(address)
    assert tables_with_secret() == []
    assert not StoredReport.objects.exists() and not CachedScore.objects.exists()
    assert AuditEvent.objects.get(action="document.deleted").target == str(document.pk)
    if connection.vendor == "sqlite":
        files = list(Path(os.environ["CLAUDETTE_HOME"]).glob("test.sqlite3*"))
        assert files and all(SECRET.encode() not in file.read_bytes() for file in files)


def test_an_annotator_deletes_only_their_own(annotator, workspace, document):
    own = make_document(workspace, user=annotator.user)
    assert [annotator.post(f"{each.get_absolute_url()}delete/").status_code for each in (document, own)] == [
        403,
        302,
    ]
    assert Document.objects.get() == document


def test_a_document_deleted_while_it_is_analysed_leaves_nothing(workspace, monkeypatch):
    texts = [b"The first one.", TEXT.encode(), b"The last one."]
    _, doomed, _ = submit(workspace, [Submission("a.txt", text) for text in texts], priority=Priority.BULK)

    def delete_the_next(analysis, report):
        finish(analysis, report)
        delete_documents(workspace, Document.objects.filter(pk=doomed.document_id), "test")

    monkeypatch.setattr("claudette.workflows.analysing.finish", delete_the_next)
    run_jobs()
    assert list(Analysis.objects.values_list("state", "attempts")) == [("done", 1)] * 2
    assert tables_with_secret() == [] and not CachedScore.objects.exists()


@pytest.mark.parametrize(("days", "reviewed_too", "kept"), [(0, False, 3), (30, False, 2), (30, True, 1)])
def test_retention_spares_reviewed_documents_unless_told(
    workspace, document, settings, days, reviewed_too, kept
):
    give_feedback(make_document(workspace), 2, "right", "unilateral_termination", by="ada")
    Document.objects.update(created_at=timezone.now() - timedelta(days=31))
    recent = make_document(workspace)
    settings.RETENTION_DAYS, settings.RETENTION_INCLUDES_REVIEWED = days, reviewed_too
    delete_expired()
    assert Document.objects.count() == kept and Document.objects.contains(recent)


@pytest.mark.parametrize(("days", "kept"), [(0, 1), (2, 0)])
def test_an_ended_job_is_kept_for_as_long_as_its_kind_says(workspace, document, days, kept):
    ended = timezone.now() - timedelta(days=days)
    Grouping.objects.create(workspace=workspace, clauses=[], state="done", finished_at=ended)
    Analysis.objects.update(finished_at=ended - timedelta(days=400))
    delete_expired()
    assert (Grouping.objects.count(), Analysis.objects.count()) == (kept, 1)
