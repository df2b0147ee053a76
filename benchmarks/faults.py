"""Breaks a running site during a batch, and checks that every document ends with the command's result.

The full run is `--documents 1000 --workers 3 --lease 15`. The team's site needs PostgreSQL's and Redis's
programs, and starts servers of its own.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

from redis import Redis

sys.path.append(str(Path(__file__).parents[1]))
from tests.operations.deployments import CLAUDETTE, Single, Team, short_contract, until

EXTRA = 24  # documents, sent whenever a fault would otherwise find the workers idle


class Trial:
    """Acts as a careful client would: it sends each batch again, under its key, until it is accepted."""

    def __init__(self, site):
        self.site, self.texts, self.batches = site, {}, []

    def send(self, count):
        first = len(self.texts)
        texts = {f"{number:05}.txt": short_contract(number) for number in range(first, first + count)}
        body = {"documents": [{"custom_id": name, "text": text} for name, text in texts.items()]}
        answer = self.ask("POST", "/batches", json=body, headers={"Idempotency-Key": str(first)})
        self.texts |= texts
        self.batches.append(answer.json()["id"])

    def ask(self, method, path, **options):
        return until(lambda: self.site.api.request(method, path, **options).raise_for_status())

    def progress(self):
        """How many documents are running, and how many have no report."""
        counts = [batch["counts"] for batch in self.ask("GET", "/batches").json()["items"]]
        running = sum(each["running"] for each in counts)
        return running, running + sum(each["queued"] for each in counts)

    def wait_for_work(self, ended):
        """Until that many documents have ended, and a worker has others in hand."""

        def ready():
            running, unfinished = self.progress()
            if not unfinished:
                self.send(EXTRA)
            return running and len(self.texts) - unfinished >= ended and unfinished

        return until(ready, 3600)

    def restart(self, program, meanwhile=None):
        program.kill()
        if meanwhile:
            meanwhile()
        program.start()
        self.send(1)

    def outlast_redis(self):
        """The workers finish while Redis is away, so that they cannot acknowledge its messages."""
        self.site.redis.kill()
        until(lambda: not self.progress()[1], 3600)
        self.site.redis.start()
        with Redis.from_url(self.site.environment["CELERY_BROKER_URL"]) as broker:
            # Polling the database would hide workers that are deaf to the broker, and so slow to start.
            listening = 2 * len(self.site.workers)
            time.sleep(1)
            until(lambda: broker.info("clients")["blocked_clients"] == listening, 60)
        self.send(5)

    def results(self):
        until(lambda: not self.progress()[1], 3600)
        streams = (self.ask("GET", f"/batches/{batch}/results").content for batch in self.batches)
        return [json.loads(line) for stream in streams for line in stream.splitlines()]

    def expected(self):
        (folder := self.site.folder / "contracts").mkdir()
        for name, text in self.texts.items():
            (folder / name).write_text(text)
        command = [*CLAUDETTE, "analyze", "--format=jsonl", "--no-cache", *self.texts]
        environment = self.site.environment | {"CLAUDETTE_HOME": str(self.site.folder / "command")}
        printed = subprocess.run(command, cwd=folder, env=environment, capture_output=True).stdout
        reports = map(json.loads, printed.splitlines())
        return [report | {"custom_id": report["source"]} for report in reports]


def faults_for(trial):
    site = trial.site
    if isinstance(site, Single):
        return {
            "SIGKILL the analysis process": site.web.kill_analysis,
            "SIGKILL everything, and start again": lambda: trial.restart(site.web),
        }
    return {
        "SIGKILL every analysis process": lambda: [worker.kill_analysis() for worker in site.workers],
        "restart Redis empty, with a batch sent meanwhile": lambda: trial.restart(
            site.redis, lambda: trial.send(2)
        ),
        "SIGKILL PostgreSQL, and start it again": lambda: trial.restart(site.postgres, lambda: time.sleep(1)),
        "SIGKILL the web server, and start it again": lambda: trial.restart(site.web),
        "stop Redis until the batch is done, then send more": trial.outlast_redis,
        "lose a worker's machine for good": site.workers[0].kill,
    }


def survive(site, documents):
    """Returns rows for a table. Raises AssertionError if anything was lost, doubled or changed."""
    trial, rows = Trial(site), []
    trial.send(documents)
    faults = faults_for(trial)
    for number, (name, fault) in enumerate(faults.items()):
        unfinished = trial.wait_for_work(1 + documents * number // len(faults))
        fault()
        rows.append((name, f"{unfinished:,} documents were unfinished"))
    results, expected = trial.results(), trial.expected()

    assert len(expected) == len(trial.texts) and all(report["clauses"] for report in expected)
    differing = [got["custom_id"] for got, wanted in zip(results, expected, strict=True) if got != wanted]
    assert not differing, f"{len(differing)} results differ from the command's, such as {differing[0]}"
    assert site.count("documents_document") == site.count("documents_storedreport") == len(expected)
    assert site.count("documents_clause") == sum(len(report["clauses"]) for report in expected)
    again = site.count("documents_analysis WHERE attempts > 1")
    return [*rows, ("one result each, equal to the command's", f"all {len(results):,}; {again} were retried")]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=60)
    parser.add_argument("--workers", type=int, default=2, help="at least 2")
    parser.add_argument("--lease", default="3", help="seconds")
    parser.add_argument("--only", choices=[Single.name, Team.name])
    options = parser.parse_args()
    for kind, arguments in ((Team, [options.workers]), (Single, [])):
        if options.only in (None, kind.name):
            with kind(*arguments, CLAUDETTE_LEASE_SECONDS=options.lease) as site:
                for row in survive(site, options.documents):
                    print(f"| {site.name} | {' | '.join(row)} |", flush=True)
