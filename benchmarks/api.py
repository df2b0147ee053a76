"""The API's own cost with a large batch on SQLite: accepting it, counting it, and streaming its results.

CPU time in one process. The model takes no part: every document is given the same stored report.
"""

# ruff: noqa: E402
import argparse
import time
import tracemalloc

from harness import row, scratch_site, seconds

scratch_site()

from django.core.management import call_command

from claudette.documents.models import Analysis, StoredReport
from tests.api.clients import TERMS, ApiClient, zipped
from tests.support import factories


def timed(label, action, *arguments):
    row(label, f"{1000 * seconds(action, *arguments, clock=time.process_time):,.0f} ms")


def measure(count):
    call_command("migrate", verbosity=0, skip_checks=True)
    api = ApiClient(factories.make_workspace())
    api.defaults["HTTP_HOST"] = "localhost"
    api.get("/batches")
    documents = {f"{number}.txt": TERMS * 20 for number in range(count)}
    archive, sent = zipped(documents), f"{count:,} documents of {len(TERMS) // 50} kB"
    timed(f"accept {sent} as a ZIP", api.post, "/batches", archive, "application/zip")
    as_json = [{"custom_id": name, "text": text} for name, text in documents.items()]
    batches = []
    timed(f"accept {sent} as JSON", lambda: batches.append(api.start(*as_json)))
    [batch] = batches
    timed("a batch's status", api.get, batch)
    timed("a page of 100 documents", api.get, "/documents")

    packed = StoredReport.pack(factories.make_report(factories.TERMS * 10))
    analyses = Analysis.objects.filter(item__batch=batch.rpartition("/")[2])
    StoredReport.objects.bulk_create(StoredReport(analysis=each, packed=packed) for each in analyses)
    analyses.update(state="done", outcome="analyzed")

    def stream(format):
        return sum(map(len, api.get(f"{batch}/results", {"format": format}).streaming_content))

    for format in ("jsonl", "csv"):
        timed(f"stream {count:,} reports of 70 clauses as {format}", stream, format)
    tracemalloc.start()
    size = stream("jsonl")
    row(f"peak memory to stream {size / 1e6:,.0f} MB", f"{tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=1_000, help="the limit is 10,000")
    measure(parser.parse_args().documents)
