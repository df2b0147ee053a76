"""The running site: upload to highlighted page, a batch against the command, overtaking, and memory."""

# ruff: noqa: E402
import argparse
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import psutil
from harness import row, scratch_site, seconds
from playwright.sync_api import sync_playwright

HOME = scratch_site()

from claudette.accounts.workspaces import workspace_named
from claudette.documents.models import Analysis
from claudette.documents.submitting import Submission, cancel, submit
from claudette.leases.health import worker_problem
from claudette.leases.models import Priority
from tests.support.live import Server, eventually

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


def command_seconds(contracts: list[bytes]) -> float:
    """Less the time that the command takes to start, which a worker has behind it."""

    def run(texts: list[bytes]) -> float:
        inputs = Path(tempfile.mkdtemp(dir=HOME))
        for number, text in enumerate(texts):
            (inputs / f"{number}.md").write_bytes(text)
        command = [sys.executable, "-m", "claudette", "analyze", "--format=jsonl", inputs]
        return seconds(lambda: subprocess.run(command, capture_output=True))

    return run(contracts) - run([b"We may close your account."])


def show_memory(label: str, server: Server, command: str) -> None:
    """Proportional set size, so that pages shared between processes count once."""
    tops = [child for child in psutil.Process(server.process.pid).children() if command in child.cmdline()]
    size = sum(each.memory_full_info().pss for top in tops for each in (top, *top.children(True)))
    row(f"memory, {label}", f"{size / 1e6:.0f} MB")


def start_batch(name: str, texts: Iterable[bytes]) -> None:
    submit(workspace_named(name), (Submission("terms.md", each) for each in texts), priority=Priority.BULK)


@contextmanager
def serving() -> Iterator[Server]:
    server = Server()
    try:
        yield server
    finally:
        server.stop()


def measure(contracts: list[bytes]) -> None:
    with serving() as server:
        eventually(lambda: not worker_problem(), 600)
        started = time.time()
        start_batch("Batch", contracts)
        while Analysis.objects.filter(finished_at=None).exists():
            time.sleep(0.5)
        batch = Analysis.objects.latest("finished_at").finished_at.timestamp() - started
        command = command_seconds(contracts)
        row(f"batch of {len(contracts)}", f"{batch:.1f} s, {command / batch:.0%} of the command's speed")

        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(base_url=server.url)
            page.goto(server.link)
            times = [upload_seconds(page, made_up(-1000 - number)) for number in range(UPLOADS)]
            row(f"upload to highlighted page, {WORDS:,} words", f"{statistics.median(times):.2f} s")
            start_batch("Busy", contracts + [b"We may close your account."] * (10_000 - len(contracts)))
            time.sleep(1)
            row("the same during a batch of 10,000", f"{upload_seconds(page, made_up(-2000)):.2f} s")
        cancel(Analysis.objects.all())
        show_memory("web", server, "web")
        show_memory("all three workers", server, "consume")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=16, help="in the batch")
    parser.add_argument("--folder", type=Path, help="real contracts for the batch, in place of made-up ones")
    options = parser.parse_args()
    paths = sorted(options.folder.iterdir())[: options.documents] if options.folder else []
    measure([path.read_bytes() for path in paths] or [*map(made_up, range(options.documents))])
