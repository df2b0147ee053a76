"""The review console on a scratch PostgreSQL database, beside the one that DATABASE_URL names.

It has 100,000 clauses, or with --full a million, and 10,000 were judged before. Requests go through all of
Django but no network. --keep leaves the database for the next run.
"""

import os
import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from importlib import import_module

import django
import numpy as np
from selectolax.lexbor import LexborHTMLParser
from synthetic import report_of, sentences

home = tempfile.TemporaryDirectory()
os.environ |= {"CLAUDETTE_HOME": home.name, "DJANGO_SETTINGS_MODULE": "claudette.settings"}
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402

from claudette.accounts.models import Membership, Role, Workspace  # noqa: E402
from claudette.documents.models import Analysis, Clause, Document, StoredReport  # noqa: E402
from claudette.documents.submitting import Submission, submit  # noqa: E402
from claudette.leases.running import run_due_jobs  # noqa: E402
from claudette.review.answers import Label  # noqa: E402
from claudette.review.exchange import import_records  # noqa: E402
from claudette.review.models import Item, Refill  # noqa: E402
from claudette.review.records import Record  # noqa: E402
from claudette.review.refilling import refill  # noqa: E402
from rationales import CATEGORIES  # noqa: E402

PER_DOCUMENT, JUDGED, SAVES = 400, 10_000, 150
CLAUSES = 1_000_000 if "--full" in sys.argv else 100_000

# A clause is two halves out of a thousand each. A tenth are flagged and a tenth are near misses.
FILL = """
INSERT INTO documents_clause (workspace_id, document_id, position, start, "end", text, text_hash, lead_in,
    section, language, heading, level, score, near_miss_score, near_miss_category)
SELECT workspace_id, id, n, 0, 0, words, md5(words), '', '', 'en', false, 2 * (n %% 10 = 0)::int,
    (n %% 10 = 0)::int * (0.35 + 0.65 * random()), (n %% 10 = 1)::int * (0.1 + 0.25 * random()),
    (%(categories)s::text[])[1 + n %% 9]
FROM (SELECT *, row_number() OVER () AS d FROM documents_document) documents,
    generate_series(0, %(each)s - 1) n, LATERAL (SELECT d * %(each)s + n AS k) serial,
    LATERAL (SELECT a.half || ' ' || b.half AS words FROM halves a, halves b
             WHERE a.n = k %% 1000 + 1 AND b.n = k / 1000 %% 1000 + 1001) sentence
"""
FLAG = """
INSERT INTO documents_finding (workspace_id, document_id, clause_id, category, level, score, rationale_id,
    rationale_ids)
SELECT workspace_id, document_id, id, near_miss_category, level, score, '', '[]'
FROM documents_clause WHERE level > 0
"""


@transaction.atomic
def fill() -> None:
    workspace = Workspace.objects.create(name="Benchmark")
    for name in ("ada", "ben"):
        user = User.objects.create_user(name)
        Membership.objects.create(workspace=workspace, user=user, role=Role.EXPERT)
    submit(workspace, (Submission(f"terms-{n}.txt", b"x") for n in range(CLAUSES // PER_DOCUMENT)))
    Analysis.objects.update(state="done")
    halves = [" ".join(text.split()[:13]) for text in sentences(2000)]
    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE TEMP TABLE halves AS SELECT * FROM unnest(%s::text[]) WITH ORDINALITY h(half, n)",
            [halves],
        )
        cursor.execute("CREATE INDEX ON halves (n); ANALYZE halves; ANALYZE documents_document")
        cursor.execute(FILL, {"categories": list(CATEGORIES), "each": PER_DOCUMENT})
        cursor.execute(FLAG)
        cursor.execute("ANALYZE")
    judged = Clause.objects.order_by("text_hash").reverse().values_list("text", "level")[:JUDGED]
    records = [
        Record(text=text, unfair={random.choice(list(CATEGORIES)): Label(2)} if level else {}, author="ada")
        for text, level in judged
    ]
    timed(f"import {JUDGED:,} judgements", lambda: import_records(workspace, dict(enumerate(records)), user))


def give_reports() -> None:
    """Only the documents that the console is about to open get their full report, to save setting up."""
    queued = Item.objects.filter(waiting=True).values("document")
    for document in Document.objects.filter(pk__in=queued, current=None):
        clauses = list(document.clauses.order_by("position"))
        document.current = document.analyses.get()
        document.save()
        packed = StoredReport.pack(report_of([clause.text for clause in clauses]))
        StoredReport.objects.create(analysis=document.current, packed=packed)
    for item in Item.objects.filter(waiting=True):  # SQL has no BLAKE2, so the clauses were given MD5
        clause = Clause.objects.filter(document=item.document, position=item.position)
        clause.exclude(text_hash=item.text_hash).update(text_hash=item.text_hash)


timings: dict[str, list[tuple[float, float]]] = defaultdict(list)


def timed(name: str, action: Callable):  # type: ignore[no-untyped-def]
    started, used = time.perf_counter(), time.process_time()
    result = action()
    timings[name].append((time.perf_counter() - started, time.process_time() - used))
    assert getattr(result, "status_code", 200) == 200
    return result


def save(name: str, client: Client, path: str, page: str) -> str:
    fields = defaultdict(list, action=["accept"])
    for node in LexborHTMLParser(page).css("#judgement > input, #judgement input[checked]"):
        fields[node.attributes["name"]].append(node.attributes["value"] or "")
    return timed(name, lambda: client.post(path, fields, headers={"HX-Request": "true"})).text


def work() -> None:
    workspace, clients = Workspace.objects.get(), [Client(headers={"host": "localhost"}) for _ in range(2)]
    for client, user in zip(clients, User.objects.all(), strict=True):
        client.force_login(user)
    refill(workspace)
    give_reports()
    pages = [client.get("/review/").text for client in clients]
    for turn in range(SAVES):
        client = clients[turn % 2]
        pages[turn % 2] = save("save and get the next clause", client, "/review/", pages[turn % 2])
        if turn % 10 == 0:
            address = LexborHTMLParser(pages[0]).css_first("#similar").attributes["hx-get"]
            timed("similar clauses", lambda: clients[0].get(address))  # noqa: B023
        if Refill.due().exists():
            timed("refill the queue (in a worker)", lambda: run_due_jobs("background"))
            Refill.objects.all().delete()  # nobody reads this fast, so do not wait between refills
            give_reports()
    path = f"/review/documents/{Document.objects.exclude(current=None).first().pk}/"
    page = clients[0].get(path).text
    for _ in range(25):
        page = save(f"save in a document of {PER_DOCUMENT} clauses", clients[0], path, page)
    for _ in range(3):
        timed("progress page", lambda: clients[0].get("/review/progress/"))


def main() -> None:
    if connection.vendor != "postgresql":
        sys.exit("Set DATABASE_URL to a PostgreSQL database.")
    connection.settings_dict["TEST"]["NAME"] = f"claudette_review_benchmark_{CLAUSES}"
    keep, usual = "--keep" in sys.argv, connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False, keepdb=keep)
    try:
        if not Document.objects.exists():
            with connection.schema_editor() as editor:  # the search index is slow to fill, and not used here
                import_module("claudette.portfolio.migrations.0002_word_index").drop(None, editor)
            fill()
            connection.cursor().execute("VACUUM ANALYZE")
        work()
    finally:
        connection.creation.destroy_test_db(usual, verbosity=0, keepdb=keep)
    for name, pairs in timings.items():
        wall, used = 1000 * np.array(pairs).T
        figures = f"median {np.median(wall):.0f} ms, p95 {np.percentile(wall, 95):.0f} ms"
        figures += f" (Python's CPU: {np.median(used):.0f} ms and {np.percentile(used, 95):.0f} ms)"
        print(f"| {name} | PostgreSQL, {CLAUSES:,} clauses | {figures} |")


if __name__ == "__main__":
    main()
