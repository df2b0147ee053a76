import os
import subprocess
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from claudette.documents.models import StoredModel
from claudette.leases.models import Worker
from claudette.operations.backups import LEFT_OUT
from claudette.review.feedback import give_feedback
from tests.api.clients import ApiClient, counts, texts
from tests.operations.deployments import CLAUDETTE
from tests.support.factories import make_document, make_report, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    models = [each for each in apps.get_models(include_auto_created=True) if each._meta.label not in LEFT_OUT]
    return {model: list(model._base_manager.order_by("pk").values_list()) for model in models}


@pytest.fixture
def api(workspace, owner):
    """A site in use, with a batch still waiting."""
    document = make_document(workspace, make_report([("Możemy\\N\tzamknąć 🙂 konto.", "TER-24", 3)]))
    give_feedback(document, 0, "wrong", "unilateral_termination", by=owner.user)
    StoredModel.objects.create(workspace=workspace, data=bytes(range(256)))
    api = ApiClient(workspace)
    api.send("/rationales", {"category": "fees", "level": 2, "text": "Hidden fees.", "examples": ["A fee."]})
    api.send(
        f"/services/{api.send('/services', {'name': 'Acme'}).json()['id']}/versions",
        {"document": str(document.pk)},
    )
    api.post("/rationales/fees-1/retire")
    api.batch = api.start(*texts(2))
    return api


def test_a_site_moves_through_sqlite_to_this_database_and_carries_on(api, workspace, owner, tmp_path):
    """With DATABASE_URL set, this is the move from SQLite to PostgreSQL."""
    before, first, second = everything(), tmp_path / "first.zip", tmp_path / "second.zip"
    call_command("backup", first)
    assert first.stat().st_mode & 0o077 == 0
    on_sqlite = os.environ | {"CLAUDETTE_HOME": str(tmp_path / "home"), "DATABASE_URL": ""}
    for command in (["restore", first], ["backup", second]):
        subprocess.run([*CLAUDETTE, *command], env=on_sqlite, check=True)

    make_document(workspace)
    call_command("restore", second, "--replace")
    assert everything() == before
    assert owner.get("/").status_code == 302  # signed out
    make_document(workspace)
    run_jobs()
    assert counts(api.get(api.batch).json()) == {"analyzed": 2}


def test_a_refused_or_failed_restore_changes_nothing(api, workspace, tmp_path):
    call_command("backup", backup := tmp_path / "backup.zip")
    make_document(workspace)
    before, data = everything(), backup.read_bytes()
    with ZipFile(backup) as archive:
        place = archive.getinfo("documents_upload.jsonl").header_offset + 120
        manifest = archive.read("manifest.json")
    (tmp_path / "flipped.zip").write_bytes(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :])
    (tmp_path / "cut.zip").write_bytes(data[:-50])
    with ZipFile(tmp_path / "older.zip", "w") as archive:
        archive.writestr("manifest.json", manifest.replace(b"api.0001", b"api.0000"))

    def refused(cause, *arguments):
        with pytest.raises(CommandError, match=cause):
            call_command(*arguments)

    refused("exists already", "backup", backup)
    refused("not empty", "restore", backup)
    for name, cause in {
        "flipped": "damaged",
        "cut": "damaged",
        "older": "release",
        "none": "No such",
    }.items():
        refused(cause, "restore", tmp_path / f"{name}.zip", "--replace")
    Worker.objects.create(name="machine:1", queue="analysis")
    refused("Stop the site", "restore", backup, "--replace")
    assert everything() == before and backup.read_bytes() == data
