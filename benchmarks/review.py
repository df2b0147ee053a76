"""The review console on a scratch database, beside the one that DATABASE_URL names or on SQLite.

It has 100,000 clauses, or with --full a million, and 10,000 were judged before. Requests go through all of
Django but no network.
"""

# ruff: noqa: E402
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from harness import row, scratch_database, scratch_site
from selectolax.lexbor import LexborHTMLParser
from synthetic import report_of, sentences

scratch_site(any_database=True)

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client

from claudette.accounts.models import Membership, Role, Workspace
from claudette.documents.models import Document, IndexedClause
from claudette.documents.reports import store_report
from claudette.documents.submitting import Submission, submit
from claudette.leases.running import run_due_jobs
from claudette.review.answers import Answer, Label
from claudette.review.exchange import import_records
from claudette.review.judging import judge
from claudette.review.models import Item, Refill
from claudette.review.records import Record
from claudette.review.refilling import refill
from claudette.review.verdicts import add_verdicts
from rationales import CATEGORIES

PER_DOCUMENT, JUDGED, SAVES = 400, 10_000, 150
BOILERPLATE = "These terms were last updated this year."
CLAUSES = 1_000_000 if "--full" in sys.argv else 100_000


@transaction.atomic
def fill() -> None:
    workspace = Workspace.objects.create(name="Benchmark")
    for name in ("ada", "ben"):
        user = User.objects.create_user(name)
        Membership.objects.create(workspace=workspace, user=user, role=Role.EXPERT)
    halves = [" ".join(text.split()[:13]) for text in sentences(2000)]
    submissions = (Submission(f"terms-{n}.txt", b"x") for n in range(CLAUSES // PER_DOCUMENT))
    for number, analysis in enumerate(submit(workspace, submissions)):
        serials = range(number * PER_DOCUMENT, (number + 1) * PER_DOCUMENT - 1)
        report = report_of(
            [BOILERPLATE, *(f"{halves[k % 1000]} {halves[1000 + k // 1000]}" for k in serials)]
        )
        report.checked = list(CATEGORIES)
        store_report(analysis, report, add_verdicts)
    connection.cursor().execute("ANALYZE")
    judged = IndexedClause.objects.order_by("text_hash").reverse().values_list("text", "level")[:JUDGED]
    records = [
        Record(text=text, unfair={random.choice(list(CATEGORIES)): Label(2)} if level else {}, author="ada")
        for text, level in judged
    ]
    timed(f"import {JUDGED:,} judgements", lambda: import_records(workspace, dict(enumerate(records)), user))


timings: dict[str, list[tuple[float, float]]] = defaultdict(list)


def timed(name: str, action: Callable):  # type: ignore[no-untyped-def]
    started, used = time.perf_counter(), time.process_time()
    result = action()
    timings[name].append((time.perf_counter() - started, time.process_time() - used))
    assert getattr(result, "status_code", 200) == 200
    return result


def save(name: str, client: Client, path: str, page: str) -> str:
    fields = defaultdict(list, action=["accept"])
    for node in LexborHTMLParser(page).css("#judgement > input, #judgement input[checked], #seen"):
        fields[node.attributes["name"]].append(node.attributes["value"] or "")
    return timed(name, lambda: client.post(path, fields, headers={"HX-Request": "true"})).text


def work() -> None:
    workspace, clients = Workspace.objects.get(), [Client(headers={"host": "localhost"}) for _ in range(2)]
    for client, user in zip(clients, User.objects.all(), strict=True):
        client.force_login(user)
    refill(workspace)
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
    path = f"/review/documents/{Document.objects.exclude(current=None).first().pk}/"
    page = clients[0].get(path).text
    for _ in range(25):
        page = save(f"save in a document of {PER_DOCUMENT} clauses", clients[0], path, page)
    boilerplate = Item.of(IndexedClause.objects.filter(text=BOILERPLATE)[0]).stored()
    for name, marks in (("fair", {}), ("unfair", {"arbitration": Label(2)})):
        answer = Answer.complete(marks, CATEGORIES)
        timed(f"call a clause of every document {name}", lambda: judge(boilerplate, user, answer))  # noqa: B023
    for _ in range(3):
        timed("progress page", lambda: clients[0].get("/review/progress/"))


def main() -> None:
    with scratch_database("claudette_review_benchmark"):
        fill()
        work()
    for name, pairs in timings.items():
        wall, used = 1000 * np.array(pairs).T
        figures = f"median {np.median(wall):.0f} ms, p95 {np.percentile(wall, 95):.0f} ms"
        figures += f" (Python's CPU: {np.median(used):.0f} ms and {np.percentile(used, 95):.0f} ms)"
        row(name, f"{connection.display_name}, {CLAUSES:,} clauses", figures)


if __name__ == "__main__":
    main()
