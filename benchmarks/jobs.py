"""The running site: upload to highlighted page, a batch against the command, overtaking, and memory."""

import argparse
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.resources import files
from pathlib import Path

import django
import psutil
from playwright.sync_api import sync_playwright

WORDS = 8_000
UPLOADS = 3


def made_up(seed: int) -> bytes:
    """Halves of the sample's sentences, spliced at random so that few come from the cache."""
    sample = (files("claudette.documents") / "sample.md").read_text()
    sentences = [each.split() for each in re.findall(r"[A-Z][^.\n#]{40,}(?=\.)", sample)]
    chance, lines, count = random.Random(seed), [], 0
    while count < WORDS:
        first, second = chance.sample(sentences, 2)
        words = first[: chance.randint(6, 25)] + second[chance.randint(1, 6) :]
        lines.append(" ".join(words) + ".")
        count += len(words)
    return "\n\n".join(lines).encode()


def upload_seconds(page, contract: bytes) -> float:
    page.goto("/")
    page.set_input_files("[name=files]", {"name": "terms.md", "mimeType": "text/plain", "buffer": contract})
    started = time.perf_counter()
    page.click("#upload .primary")
    page.wait_for_selector("#paper .flagged", state="attached", timeout=120_000)
    return time.perf_counter() - started


def command_seconds(contracts: list[bytes], folder: Path) -> float:
    """Less the time that the command takes to start, which a worker has behind it."""

    def run(texts: list[bytes]) -> float:
        inputs = Path(tempfile.mkdtemp(dir=folder))
        for number, text in enumerate(texts):
            (inputs / f"{number}.md").write_bytes(text)
        started = time.perf_counter()
        command = [sys.executable, "-m", "claudette", "analyze", "--format=jsonl", inputs]
        subprocess.run(command, capture_output=True)
        return time.perf_counter() - started

    return run(contracts) - run([b"We may close your account."])


def megabytes(server: subprocess.Popen, command: str) -> float:
    """Proportional set size, so that pages shared between processes count once."""
    tops = [child for child in psutil.Process(server.pid).children() if command in child.cmdline()]
    return sum(each.memory_full_info().pss for top in tops for each in (top, *top.children(True))) / 1e6


def measure(contracts: list[bytes], folder: Path) -> None:
    from claudette.accounts.workspaces import workspace_named
    from claudette.documents.models import Analysis
    from claudette.documents.submitting import Submission, cancel, submit
    from claudette.leases.health import worker_problem
    from claudette.leases.models import Priority
    from tests.support.live import Server, eventually

    def start_batch(name: str, texts: list[bytes]) -> list[Analysis]:
        return submit(
            workspace_named(name), (Submission("terms.md", each) for each in texts), priority=Priority.BULK
        )

    server = Server()
    try:
        eventually(lambda: not worker_problem(), 600)
        started = time.time()
        start_batch("Batch", contracts)
        while Analysis.objects.filter(finished_at=None).exists():
            time.sleep(0.5)
        batch = Analysis.objects.latest("finished_at").finished_at.timestamp() - started
        command = command_seconds(contracts, folder)
        print(f"| batch of {len(contracts)} | {batch:.1f} s, {command / batch:.0%} of the command's speed |")

        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
                base_url=server.url
            )
            page.goto(server.link)
            times = [upload_seconds(page, made_up(-1000 - number)) for number in range(UPLOADS)]
            print(f"| upload to highlighted page, {WORDS:,} words | {statistics.median(times):.2f} s |")
            start_batch("Busy", contracts + [b"We may close your account."] * (10_000 - len(contracts)))
            time.sleep(1)
            print(f"| the same during a batch of 10,000 | {upload_seconds(page, made_up(-2000)):.2f} s |")
        cancel(Analysis.objects.all())
        print(f"| memory, web | {megabytes(server.process, 'web'):.0f} MB |")
        print(f"| memory, all three workers | {megabytes(server.process, 'consume'):.0f} MB |")
    finally:
        server.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=16, help="in the batch")
    parser.add_argument("--folder", type=Path, help="real contracts for the batch, in place of made-up ones")
    options = parser.parse_args()
    paths = sorted(options.folder.iterdir())[: options.documents] if options.folder else []
    sys.path.append(str(Path(__file__).parents[1]))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"CLAUDETTE_HOME": scratch, "DJANGO_SETTINGS_MODULE": "claudette.settings"}
        os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop in this thread
        os.environ.pop("DATABASE_URL", None)  # never a real site's database
        django.setup()
        measure(
            [path.read_bytes() for path in paths] or [*map(made_up, range(options.documents))], Path(scratch)
        )
