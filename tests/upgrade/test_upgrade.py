"""What was stored with the first release opens whole. make_fixture.py says what the backup holds."""

import json
import os
import subprocess
from importlib import import_module
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client

from claudette.accounts.models import Workspace
from claudette.api.models import ApiKey
from claudette.documents.configuration import current_draft
from claudette.documents.models import Document
from claudette.knowledge.editing import Amendment, save
from claudette.learning.models import TrainingRun
from claudette.learning.tasks import carry_live_models_forward
from claudette.operations.backups import restore_backup
from claudette.review.models import Judgement
from claudette.review.settled import settled_judgements
from rationales import CATEGORIES, FIRST_RELEASE_CATEGORIES, parse_pack
from tests.accounts.test_two_tabs import crawl
from tests.api.clients import upload
from tests.learning.clauses import UNSEEN_INDEMNITIES
from tests.operations.deployments import CLAUDETTE
from tests.support.factories import client_for, run_jobs

BACKUP = Path(__file__).with_name("first_release.zip")
SHOWN = json.loads(BACKUP.with_suffix(".json").read_text())
OWN = {"auto_renewal", "indemnity", "time_bar", "fees"}
NEVER_ASKED = set(CATEGORIES) - set(FIRST_RELEASE_CATEGORIES) - OWN


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory, django_db_setup, django_db_blocker):
    """The release's database, migrated in place on the kind that the tests use, as a new backup."""
    folder, name = tmp_path_factory.mktemp("upgrade"), f"test_claudette_upgrade_{os.getpid()}"
    command = [*CLAUDETTE, "upgrade-backup", BACKUP, folder / "new.zip"]
    if connection.vendor == "sqlite":
        subprocess.run(command, env=os.environ | {"DATABASE_URL": f"sqlite:///{folder}/old"}, check=True)
        return folder / "new.zip"
    address = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    with django_db_blocker.unblock(), connection._nodb_cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name}")
        try:
            subprocess.run(command, env=os.environ | {"DATABASE_URL": address}, check=True)
        finally:
            cursor.execute(f"DROP DATABASE {name} WITH (FORCE)")
    return folder / "new.zip"


@pytest.fixture
def legal(db, upgraded):
    restore_backup(upgraded)
    return Workspace.objects.get(name="Legal")


def call(path, workspace="Legal", **body):
    client = Client(headers={"Authorization": f"Bearer {SHOWN['keys'][workspace]}"})
    address = "/api/v1" + path.removeprefix("/api/v1")
    response = client.post(address, body, "application/json") if body else client.get(address)
    assert response.status_code < 300, response.getvalue()
    return response


def person(name):
    return client_for(User.objects.get(username=f"{name}@example.org"))


def cut_to(now, then):
    """Without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: cut_to(now.get(key), value) for key, value in then.items()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(cut_to, now, then))
    return now


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.django_db(transaction=True)
def test_restore_takes_the_backup_whole_or_not_at_all(tmp_path):
    call_command("restore", BACKUP)
    with ZipFile(BACKUP) as archive, ZipFile(tmp_path / "damaged.zip", "w") as damaged:
        rows = json.loads(archive.read("manifest.json"))["rows"]
        for name in archive.namelist():
            damaged.writestr(name, archive.read(name)[: 300 if "clause" in name else None])
    with pytest.raises(CommandError, match=r"damaged.*Nothing was restored"):
        call_command("restore", tmp_path / "damaged.zip", "--replace")
    for label in ("documents.Upload", "documents.StoredReport", "documents.Feedback", "review.Judgement"):
        assert apps.get_model(label).objects.count() >= rows[label] > 0
    assert Client().login(username="olga@example.org", password="a long enough phrase")
    assert ApiKey.objects.get(name="Olga's script").created_by.username == "olga@example.org"


def test_reports_verdicts_and_the_batch_read_as_they_did(legal):
    for pk, report in SHOWN["reports"].items():
        assert cut_to(call(f"/documents/{pk}/report").json(), report) == report
    results = lines(call(f"{SHOWN['batch']}/results").getvalue())
    assert cut_to(results, SHOWN["results"]) == SHOWN["results"]
    findings = cut_to(call("/findings").json()["items"], SHOWN["findings"])
    assert sorted(map(repr, findings)) == sorted(map(repr, SHOWN["findings"]))


def test_the_counts_now_follow_the_old_ruling_and_the_signature_holds(legal):
    gym = Document.objects.get(name="gym.md")
    assert "jurisdiction" not in call(f"/documents/{gym.pk}").json()["tally"]
    assert (
        "Signed off by eva@example.org" in call(f"/documents/{gym.pk}/report?format=csv").getvalue().decode()
    )
    assert len(call("/services/1/versions").json()["items"]) == 2


@pytest.mark.parametrize("name", ["olga", "tom"])
def test_every_page_opens(legal, name):
    client = person(name)
    assert len(list(crawl(client, client.user.memberships.get().workspace))) > 15


def test_old_reports_and_judgements_say_nothing_of_new_categories(legal):
    for document in Document.objects.filter(status="analyzed"):
        for path in (f"/documents/{document.pk}", f"/documents/{document.pk}/report"):
            assert set(call(path).json()["checked"]) - OWN == set(FIRST_RELEASE_CATEGORIES)
    for workspace in Workspace.objects.all():
        settled = list(settled_judgements(workspace))
        assert settled and not any(NEVER_ASKED & set(each.labels) for each in settled)


def test_own_categories_keep_their_rationales_and_rules(legal):
    for rationale in SHOWN["own_rationales"]:
        assert cut_to(call(f"/rationales/{rationale['id']}").json(), rationale) == rationale
    assert call("/rationales/A-4").json()["retired"]
    assert person("eva").get("/rules/versions/1/download/").text.strip() == SHOWN["rules"]
    gym = Document.objects.get(name="gym.md")
    added = call("/analyze?wait=0", text=bytes(gym.upload.data).decode())
    run_jobs()
    found = [each for clause in call(added["Location"]).json()["clauses"] for each in clause["findings"]]
    for rationale in SHOWN["own_rationales"]:
        citing = [each for each in found if rationale["id"] in [match["id"] for match in each["rationales"]]]
        assert any(each["level"] == 3 and each["rules"] for each in citing), rationale["id"]


def test_exported_packs_and_judgements_are_taken(legal):
    assert {each.category for each in parse_pack(SHOWN["pack"].encode())} >= OWN
    Judgement.objects.filter(workspace=legal).delete()
    person("eva").post("/review/data/import/", {"file": upload("old.jsonl", SHOWN["judgements"])})
    assert Judgement.objects.filter(workspace=legal).count() == len(lines(SHOWN["judgements"]))


def test_the_live_model_is_carried_forward_and_misses_no_category(legal):
    assert len(TrainingRun.objects.get(number=1).snapshot) == 24
    assert not current_draft(Workspace.objects.get(name="Taught")).model_files
    carry_live_models_forward()
    run_jobs("background", "training", "analysis")
    added = call("/analyze?wait=0", "Taught", text=UNSEEN_INDEMNITIES[2])
    run_jobs()
    report = call(added["Location"], "Taught").json()
    live = [each for each in call("/models", "Taught").json()["items"] if each["live"] and each["number"]]
    assert [each["model"] for each in live] == [report["model"]]
    assert set(report["checked"]) == set(CATEGORIES)
    assert {"limitation_of_liability", "indemnity"} <= {
        f["category"] for f in report["clauses"][0]["findings"]
    }


def test_a_first_release_pack_brings_its_own_categories_and_rewords_no_built_in(legal, workspace, expert):
    expert.post("/rationales/import/", {"pack": upload("old.toml", SHOWN["pack"])})
    assert {each.category for each in current_draft(workspace).rationales} == OWN
    expert.post("/rules/save/", {"text": SHOWN["rules"]})
    assert current_draft(workspace).rules == current_draft(legal).rules == SHOWN["rules"]


def test_a_category_that_was_emptied_stays_off(workspace):
    save(workspace, Amendment(retire=["J-1", "J-2", "LAW-1"]), "somebody")
    import_module("claudette.knowledge.migrations.0003_emptied_categories").keep_emptied_categories_off(
        apps, None
    )
    in_force = {each.category for each in current_draft(workspace).memory().values()}
    assert set(CATEGORIES) - in_force == {"jurisdiction"}
