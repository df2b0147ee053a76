"""The portfolio's pages with 10,000 documents, in a scratch database of the kind that DATABASE_URL names.

Documents have 20 clauses, or with --full 300, which makes three million and takes minutes to set up.
--keep leaves the database for the next run.
"""

# ruff: noqa: E402
import random
import sys
from collections import Counter
from datetime import date
from importlib import import_module
from statistics import median

from harness import row, scratch_database, scratch_site, seconds
from synthetic import VOCABULARY, report_of, sentences

scratch_site(any_database=True)

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from claudette.accounts.models import Role
from claudette.documents.bulk import insert_rows
from claudette.documents.models import Document, IndexedClause, IndexedFinding
from claudette.portfolio.models import Service, Version
from rationales import CATEGORIES
from tests.support.factories import make_member, make_workspace

DOCUMENTS, SERVICES = 10_000, 2_000
CLAUSES = 300 if "--full" in sys.argv else 20
CLAUSE_FIELDS = ("id", "position", "text", "level")
FINDING_FIELDS = ("clause", "category", "level", "standing", "rationale_id")


@transaction.atomic
def fill() -> None:
    make_member(workspace := make_workspace(), Role.VIEWER)
    services = Service.objects.bulk_create(
        Service(workspace=workspace, name=f"Service {n}") for n in range(SERVICES)
    )
    pool, chance = report_of(sentences(100 * CLAUSES)).clauses, random.Random(0)
    fields = [field for field in IndexedClause._meta.fields[3:] if field.name not in CLAUSE_FIELDS]
    blank = {field.name: field.get_default() or 0 for field in fields} | {"page": None}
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
        counts, levels = Counter(each[1:3] for each in findings), Counter(each[2] for each in findings)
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


def fetch(client: Client, url: str) -> None:
    assert client.get(url).status_code == 200


def main() -> None:
    if not Document.objects.exists():
        # Building the word index once is much quicker than keeping it up to date.
        connection.cursor().execute("DROP INDEX IF EXISTS clause_words")
        fill()
        migration = import_module("claudette.portfolio.migrations.0003_one_store_of_reports")
        with connection.schema_editor() as editor:
            migration.index_words(None, editor)
        connection.cursor().execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get())
    size = f"{connection.display_name}, {DOCUMENTS:,} documents, {DOCUMENTS * CLAUSES:,} clauses"
    for page, url in pages().items():
        row(page, size, f"{median(seconds(fetch, client, url) for _ in range(5)) * 1000:.0f} ms")


if __name__ == "__main__":
    with scratch_database(f"claudette_portfolio_benchmark_{CLAUSES}", keep="--keep" in sys.argv):
        main()
