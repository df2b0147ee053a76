"""Fifty clients at once, with no pause between requests, on SQLite and on PostgreSQL. Exits 1 on any 5xx."""

import argparse
import itertools
import random
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import httpx
from harness import row

from tests.operations.deployments import Single, Team, short_contract, until


class Load:
    def __init__(self, site, numbers):
        self.api, self.numbers = site.api, numbers
        self.seconds, self.statuses = defaultdict(list), []

    def call(self, kind, method, path, **options):
        started = time.perf_counter()
        try:
            response = self.api.request(method, path, **options)
        except httpx.TransportError:
            response = httpx.Response(599)
        self.seconds[kind].append(time.perf_counter() - started)
        self.statuses.append(response.status_code)
        return response

    def document(self):
        return {"text": short_contract(next(self.numbers))}

    def visit(self):
        """Sends a batch and looks around, and now and then analyses, gives feedback and deletes."""
        number = next(self.numbers)
        body, key = {"documents": [self.document(), self.document()]}, {"Idempotency-Key": str(number)}
        sent = self.call("send a batch", "POST", "/batches", json=body, headers=key)
        for path in ("", "", "", "/results") if sent.is_success else ():
            self.call("read", "GET", f"/batches/{sent.json()['id']}{path}")
        for path in ("/documents?limit=20", "/findings?limit=20"):
            self.call("read", "GET", path)
        if random.Random(number).random() < 0.3:
            analysed = self.call("analyse one", "POST", "/analyze", json=self.document())
            if document := analysed.headers.get("Document-Id"):
                said = {"position": 1, "kind": "missed", "category": "arbitration"}
                self.call("give feedback", "POST", f"/documents/{document}/feedback", json=said)
                self.call("delete", "DELETE", f"/documents/{document}")

    def client(self, deadline):
        while time.monotonic() < deadline:
            self.visit()


def measure(site, clients, seconds):
    numbers = itertools.count()
    Load(site, numbers).visit()  # a server's first requests also import modules
    load, started = Load(site, numbers), time.monotonic()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(load.client, [started + seconds] * clients))
    rate = len(load.statuses) / (time.monotonic() - started)
    classes = Counter(status // 100 for status in load.statuses)
    faults = f"{classes[4]} answered 4xx, {classes[5]} 5xx or cut off"
    row(f"{site.name}, {clients} clients", f"{len(load.statuses):,} requests, {rate:.0f} a second", faults)
    for kind, times in sorted(load.seconds.items()):
        median, slow = (1000 * sorted(times)[int(share * len(times))] for share in (0.5, 0.95))
        row(f"{site.name}, {kind}", f"median {median:,.0f} ms", f"95th percentile {slow:,.0f} ms")
    until(lambda: not site.count("documents_document WHERE status = 'pending'"), 1800, pause=1)
    failed = site.count("documents_document WHERE status = 'failed'")
    row(f"{site.name}, afterwards", f"{site.count('documents_document'):,} documents", f"{failed} failed")
    return classes[5] + failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=8)
    parser.add_argument("--only", choices=[Single.name, Team.name])
    options, errors = parser.parse_args(), 0
    for kind, arguments in ((Single, []), (Team, [1])):
        if options.only in (None, kind.name):
            # One key stands for all the clients, so the limit is on but out of reach.
            with kind(*arguments, CLAUDETTE_API_REQUESTS_PER_MINUTE="60000") as site:
                errors += measure(site, options.clients, options.seconds)
    sys.exit(bool(errors))
