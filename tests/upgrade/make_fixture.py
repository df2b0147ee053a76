"""Made first_release.zip, a backup, and first_release.json, what that site showed.

The contracts are model-written.
Run it in a checkout of commit 02fdb3d, as `PYTHONPATH=. python make_fixture.py FOLDER`. The retrained model's
weights are set to zero, which keeps the backup small; its settings and its snapshot are whole.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import django

os.environ |= {"CLAUDETTE_HOME": tempfile.mkdtemp(), "DJANGO_SETTINGS_MODULE": "claudette.settings"}
django.setup()

PASSWORD = "a long enough phrase"
GYM = """# Terms of Harbour Gym

## 1. Membership

By using the gym you agree to be bound by these terms.

Your membership renews automatically for another year unless you cancel three months before it ends.

## 2. Our rights

We may:

(a) terminate your account at any time, for any reason and without notice;

(b) change these terms at any time at our sole discretion.

## 3. Liability

We are not liable for any damages arising from your use of the service.

You agree to indemnify us and hold us harmless against all claims and legal fees.

Any claim must be filed within six months, or it is barred for ever.

A handling fee of an amount that we choose is added to every payment.

## 4. Disputes

You submit to the exclusive jurisdiction of the courts located in New York.

Lockers are emptied every evening.
"""
ARBITRATION = "\nAny dispute shall be resolved exclusively by final and binding arbitration.\n"
SHOP = """Allgemeine Geschäftsbedingungen

Wir behalten uns das Recht vor, diese Bedingungen jederzeit und ohne Vorankündigung zu ändern.

Die Lieferung erfolgt innerhalb von fünf Werktagen an die angegebene Adresse.
"""
OWN = {
    "auto_renewal": (
        "The contract renews by itself.",
        "Your membership renews automatically for another year.",
    ),
    "indemnity": ("The consumer pays our legal costs.", "You agree to indemnify us and hold us harmless."),
    "time_bar": ("The time to sue is cut short.", "Any claim must be filed within six months."),
}
PACK = """[[rationale]]
id = "fees-1"
category = "fees"
level = 2
text = "The provider sets a fee as it likes."
examples = ["A handling fee of an amount that we choose is added."]
"""
RULES = """If a clause is auto_renewal then it is clearly unfair.
If a clause matches indemnity-1 then it is clearly unfair.
If a clause mentions "barred" then it is clearly unfair time_bar because time_bar-1.
If a clause is fees then it is clearly unfair."""


def make(folder):
    from django.conf import settings
    from django.core.management import call_command

    from claudette.accounts.models import Role
    from claudette.documents.models import Document, ModelFile
    from claudette.review.signing import review_status
    from tests.api.clients import ApiClient, upload
    from tests.learning.clauses import FAIR, INDEMNITIES, UNFAIR, judge_some
    from tests.support.factories import client_for, make_member, make_workspace, run_jobs
    from tests.support.judgements import judge_clause

    settings.ALLOWED_HOSTS.append("testserver")
    call_command("migrate", verbosity=0)
    legal, taught = make_workspace("Legal"), make_workspace("Taught")
    olga, eva, ada, ben = (
        make_member(legal, role, f"{name}@example.org", PASSWORD)
        for name, role in {
            "olga": Role.OWNER,
            "eva": Role.EXPERT,
            "ada": Role.ANNOTATOR,
            "ben": Role.ANNOTATOR,
        }.items()
    )
    api, owner, expert = ApiClient(legal), client_for(olga), client_for(eva)
    owner.post("/keys/", {"name": "Olga's script", "scopes": "read"})
    for category, (text, example) in OWN.items():
        api.send("/rationales", {"category": category, "level": 2, "text": text, "examples": [example]})
    expert.post("/rationales/import/", {"pack": upload("fees.toml", PACK), "save": ""})
    api.post("/rationales/A-4/retire")
    assert expert.post("/rules/save/", {"text": RULES, "based_on": 0}).status_code == 302

    contracts = {"gym.md": GYM, "gym-new.md": GYM + ARBITRATION, "shop.txt": SHOP, "empty.txt": ""}
    batch = api.start(*({"custom_id": name, "text": text} for name, text in contracts.items()))
    run_jobs()
    gym, newer = (Document.objects.get(name=name) for name in ("gym.md", "gym-new.md"))
    service = api.send("/services", {"name": "Harbour Gym"}).json()["id"]
    for document, date in ((gym, "2025-01-01"), (newer, "2026-01-01")):
        api.send(f"/services/{service}/versions", {"document": str(document.pk), "date": date})
    run_jobs()

    for clause in gym.clauses.filter(level__gt=0):
        found = {each.category: (each.level, each.rationale_id) for each in clause.findings.all()}
        judge_clause(ada, clause, **found)
        if "jurisdiction" in found:  # a disagreement, in which the ruling rejects the finding
            judge_clause(ben, clause)
            judge_clause(eva, clause, kind="ruling")
    judge_clause(ada, gym.clauses.get(text__startswith="Lockers"))
    expert.post(f"/review/documents/{gym.pk}/sign-off/")
    assert review_status(Document.objects.get(pk=gym.pk))
    feedback = {"position": 2, "kind": "right", "category": "contract_by_using"}
    assert api.send(f"/documents/{newer.pk}/feedback", feedback).status_code == 201

    teacher, taught_api = make_member(taught, Role.OWNER, "tom@example.org", PASSWORD), ApiClient(taught)
    judge_some(teacher, FAIR[:12])
    judge_some(teacher, INDEMNITIES[:12], **UNFAIR)
    taught_api.post("/models/en/train")
    run_jobs("training")
    assert taught_api.post("/models/en/versions/1/promote").json()["live"]
    run_jobs()

    shown = {
        "keys": {"Legal": api.key, "Taught": taught_api.key},
        "batch": batch,
        "results": api.results(batch),
        "reports": {
            str(each.pk): api.get(f"/documents/{each.pk}/report").json() for each in Document.objects.all()
        },
        "findings": api.get("/findings").json()["items"],
        "own_rationales": [each for each in api.get("/rationales").json()["items"] if not each["built_in"]],
        "rules": RULES,
        "signature": review_status(Document.objects.get(pk=gym.pk)),
        "judgements": expert.get("/review/data/judgements.jsonl").getvalue().decode(),
        "pack": expert.get("/rationales/export/").getvalue().decode(),
    }
    (folder / "first_release.json").write_text(json.dumps(shown, ensure_ascii=False))
    for file in ModelFile.objects.all():
        weights_start = 8 + int.from_bytes(file.data[:8], "little")
        file.data = bytes(file.data[:weights_start]).ljust(len(file.data), b"\0")
        file.save()
    call_command("backup", folder / "first_release.zip")


if __name__ == "__main__":
    make(Path(sys.argv[1]))
