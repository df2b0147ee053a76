"""Fifty clients at once, with no pause between requests, on SQLite and on PostgreSQL. Exits 1 on any 5xx."""

import argparse
import itertools
import random
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

sys.path.append(str(Path(__file__).parents[1]))
from tests.operations.deployments import Single, Team, short_contract, until


class Load:
    def __init__(self, site):
        self.site, self.numbers = site, itertools.count()
        self.seconds, self.statuses = defaultdict(list), []

    def client(self, seed, deadline):
        """Sends a batch and looks around, and now and then analyses, gives feedback and deletes."""
        api, chance = self.site.api, random.Random(seed)
        with httpx.Client(base_url=api.base_url, headers=api.headers, timeout=api.timeout) as own:

            def call(kind, method, path, **options):
                started = time.perf_counter()
                try:
                    response = own.request(method, path, **options)
                except httpx.TransportError:
                    response = httpx.Response(599)
                self.seconds[kind].append(time.perf_counter() - started)
                self.statuses.append(response.status_code)
                return response

            while time.monotonic() < deadline:
                number = next(self.numbers)
                body = {
                    "documents": [
                        {"text": short_contract(number)},
                        {"text": short_contract(next(self.numbers))},
                    ]
                }
                sent = call(
                    "send a batch", "POST", "/batches", json=body, headers={"Idempotency-Key": str(number)}
                )
                if sent.is_success:
                    for path in ("", "", "", "/results"):
                        call("read", "GET", f"/batches/{sent.json()['id']}{path}")
                for path in ("/documents?limit=20", "/findings?limit=20"):
                    call("read", "GET", path)
                if chance.random() < 0.3:
                    text = short_contract(next(self.numbers))
                    analysed = call("analyse one", "POST", "/analyze", json={"text": text})
                    if document := analysed.headers.get("Document-Id"):
                        said = {"position": 1, "kind": "missed", "category": "arbitration"}
                        call("give feedback", "POST", f"/documents/{document}/feedback", json=said)
                        call("delete", "DELETE", f"/documents/{document}")


def measure(site, clients, seconds):
    load, started = Load(site), time.monotonic()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(load.client, range(clients), [started + seconds] * clients))
    rate = len(load.statuses) / (time.monotonic() - started)
    classes = Counter(status // 100 for status in load.statuses)
    print(
        f"| {site.name}, {clients} clients | {len(load.statuses):,} requests, {rate:.0f} a second | "
        f"{classes[4]} answered 4xx, {classes[5]} 5xx or cut off |"
    )
    for kind, times in sorted(load.seconds.items()):
        median, slow = (1000 * sorted(times)[int(share * len(times))] for share in (0.5, 0.95))
        print(f"| {site.name}, {kind} | median {median:,.0f} ms | 95th percentile {slow:,.0f} ms |")
    until(lambda: not site.count("documents_document WHERE status = 'pending'"), 1800, pause=1)
    failed, stored = (
        site.count("documents_document WHERE status = 'failed'"),
        site.count("documents_document"),
    )
    print(f"| {site.name}, afterwards | {stored:,} documents | {failed} failed |", flush=True)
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
