"""The portfolio's pages with 10,000 documents, in a scratch database of the kind that DATABASE_URL names.

Documents have 20 clauses, or with --full 300, which makes three million and takes minutes to set up.
--keep leaves the database for the next run.
"""

import os
import random
import sys
import tempfile
import time
from collections import Counter
from datetime import date
from importlib import import_module
from statistics import median

import django
from synthetic import VOCABULARY, report_of, sentences

home = tempfile.TemporaryDirectory()
os.environ |= {"CLAUDETTE_HOME": home.name, "DJANGO_SETTINGS_MODULE": "claudette.settings"}
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402
from django.utils import timezone  # noqa: E402

from claudette.accounts.models import Membership, Role, Workspace  # noqa: E402
from claudette.documents.bulk import insert_rows  # noqa: E402
from claudette.documents.models import Document, IndexedClause, IndexedFinding  # noqa: E402
from claudette.portfolio.models import Service, Version  # noqa: E402
from rationales import CATEGORIES  # noqa: E402

DOCUMENTS, SERVICES = 10_000, 2_000
CLAUSES = 300 if "--full" in sys.argv else 20
CLAUSE_FIELDS = ("id", "position", "text", "level")
FINDING_FIELDS = ("clause", "category", "level", "standing", "rationale_id")


@transaction.atomic
def fill() -> None:
    workspace = Workspace.objects.create(name="Benchmark")
    Membership.objects.create(workspace=workspace, user=User.objects.create_user("viewer"), role=Role.VIEWER)
    services = Service.objects.bulk_create(
        Service(workspace=workspace, name=f"Service {n}") for n in range(SERVICES)
    )
    pool, chance = report_of(sentences(100 * CLAUSES)).clauses, random.Random(0)
    blank = {field.name: field.get_default() or 0 for field in IndexedClause._meta.fields[3:]} | {
        "page": None
    }
    blank = {name: value for name, value in blank.items() if name not in CLAUSE_FIELDS}
    blank |= dict.fromkeys(
        ["text_hash", "key", "items", "lead_in", "section", "language", "near_miss_category"], ""
    )
    for number in range(DOCUMENTS):
        clauses = dict(enumerate(chance.sample(pool, CLAUSES), number * CLAUSES + 1))
        findings = [
            (pk, f.category, f.level, f.level, f.rationales[0].id)
            for pk, c in clauses.items()
            for f in c.findings
        ]
        counts, levels = Counter(row[1:3] for row in findings), Counter(row[2] for row in findings)
        document = Document.objects.create(
            workspace=workspace,
            name=f"terms-{number}.pdf",
            status="analyzed",
            checked=sorted(CATEGORIES),
            restated_at=timezone.now(),
            potentially_count=levels[2],
            clearly_count=levels[3],
            tally={category: [counts[category, 2], counts[category, 3]] for category, _ in counts},
        )
        owner = {"workspace": workspace.pk, "document": document.pk}
        rows = [(pk, pk, c.text, sum(f.level for f in c.findings)) for pk, c in clauses.items()]
        insert_rows(IndexedClause, owner | blank, CLAUSE_FIELDS, rows)
        insert_rows(IndexedFinding, owner | {"score": 0.9, "rationale_ids": []}, FINDING_FIELDS, findings)
        if number < 3 * SERVICES:
            day = date(2020 + number // SERVICES, 1, 1)
            Version.objects.create(service=services[number % SERVICES], document=document, date=day)


def pages() -> dict[str, str]:
    document, search = Document.objects.latest("created_at").pk, "/portfolio/search/?"
    middling, rare = VOCABULARY[300], VOCABULARY[9_000]
    return {
        "heat map": "/portfolio/",
        "heat map, sorted by a category, page 100": "/portfolio/?sort=arbitration&page=100",
        "heat map, every category, the fairest first": "/portfolio/?open=all&sort=-",
        "heat map, sorted by a heading": "/portfolio/?sort=heading:disputes",
        "heat map, filtered and sorted by name": "/portfolio/?q=1&category=jurisdiction&sort=name",
        "clauses of one cell": f"{search}document={document}&category=limitation_of_liability",
        "search, common word": f"{search}q=the",
        "search, middling word": f"{search}q={middling}",
        "search, rare word": f"{search}q={rare}",
        "search, absent word": f"{search}q=absent",
        "search, common and rare word": f"{search}q=services+{rare}",
        "search, phrase of common words": f'{search}q="your account terms"',
        "search, category": f"{search}category=arbitration",
        "search, rationale": f"{search}rationale=TER-24",
        "search, common word in a category": f"{search}q=account&category=jurisdiction",
        "search, rare word in a category": f"{search}q={rare}&category=unilateral_termination",
        "standing": f"/documents/{document}/standing/",
        "services": "/portfolio/services/?page=20",
        "one service": Service.objects.earliest("pk").get_absolute_url(),
    }


def main() -> None:
    name = f"claudette_portfolio_benchmark_{CLAUSES}"
    connection.settings_dict["TEST"]["NAME"] = (
        name if connection.vendor == "postgresql" else f"{home.name}/{name}"
    )
    keep, usual = "--keep" in sys.argv, connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False, keepdb=keep)
    try:
        if not Document.objects.exists():
            # Building the word index once is much quicker than keeping it up to date.
            connection.cursor().execute("DROP INDEX IF EXISTS clause_words")
            fill()
            with connection.schema_editor() as editor:
                import_module("claudette.portfolio.migrations.0003_one_store_of_reports").index_words(
                    None, editor
                )
            connection.cursor().execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")
        client = Client(headers={"host": "localhost"})
        client.force_login(User.objects.get())
        for page, url in pages().items():
            timings = []
            for _ in range(5):
                started = time.perf_counter()
                assert client.get(url).status_code == 200
                timings.append(time.perf_counter() - started)
            size = f"{connection.display_name}, {DOCUMENTS:,} documents, {DOCUMENTS * CLAUSES:,} clauses"
            print(f"| {page} | {size} | {median(timings) * 1000:.0f} ms |", flush=True)
    finally:
        connection.creation.destroy_test_db(usual, verbosity=0, keepdb=keep)


if __name__ == "__main__":
    main()
