from datetime import date

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from claudette.documents.models import Document, StoredReport
from claudette.portfolio.models import Service
from claudette.portfolio.versions import add_version, compare_documents
from tests.support.factories import make_document, make_report


@pytest.mark.django_db(transaction=True)
def test_versions_that_the_first_release_read_again_are_still_compared_so(workspace):
    service = Service.objects.create(workspace=workspace, name="Acme")
    old, new = (make_document(workspace, make_report([f"Misread {word}."])) for word in ("once", "twice"))
    versions = [add_version(service, old, date(2020, 1, 1)), add_version(service, new)]
    Document.objects.filter(pk=old.pk).update(restated_at=None, checked=[])
    old.analyses.update(release="another")
    released = ("portfolio", "0002_word_index")
    Rereading = MigrationExecutor(connection).migrate([released]).apps.get_model("portfolio", "Rereading")
    footing = f"0.1.0 en-test {old.current.configuration.digest}"
    for version in versions:
        packed = StoredReport.pack(make_report(["Read well."]))
        Rereading.objects.create(version_id=version.pk, footing=footing, packed=packed)

    call_command("migrate", verbosity=0)
    old.refresh_from_db()
    assert compare_documents(old, new).new.text.strip() == "Read well."
    assert old.checked and old.clauses.get().text == "Misread once."
