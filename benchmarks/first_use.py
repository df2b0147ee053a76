"""Times a newcomer's start: from a clone to a highlighted sample, and a first analysis in a new data folder.

Run it on a quiet machine. It clones the last commit, and starts with no encoder and an empty pip cache.
"""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness import seconds
from playwright.sync_api import sync_playwright

CHECKOUT = Path(__file__).parents[1]
PATIENCE_MS = 300_000


def clone_to_sample(clone: Path, environment: dict[str, str]) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(PATIENCE_MS)
        started = time.perf_counter()
        subprocess.run(["git", "clone", "--quiet", CHECKOUT, clone], check=True)
        with subprocess.Popen(
            ["make", "run"], cwd=clone, env=environment, stdout=subprocess.PIPE, text=True, process_group=0
        ) as site:
            try:
                link = next(line.strip() for line in site.stdout if re.match(r"  http://\S+$", line))
                print(f"From a clone to the sign-in link: {time.perf_counter() - started:.1f} s")
                page.goto(link)
                page.get_by_role("button", name=re.compile("sample", re.IGNORECASE)).click()
                page.locator("mark").first.wait_for(state="attached")
                print(f"From a clone to a highlighted sample: {time.perf_counter() - started:.1f} s")
            finally:
                os.killpg(site.pid, signal.SIGINT)


def first_analysis(clone: Path, environment: dict[str, str], home: Path) -> float:
    command = [clone / ".venv/bin/claudette", "analyze", clone / "claudette/documents/sample.md"]
    own = environment | {"CLAUDETTE_HOME": str(home)}
    return seconds(lambda: subprocess.run(command, env=own, capture_output=True, check=True))


def main(scratch: Path) -> None:
    own = ("PYTHONPATH", "DATABASE_URL", "CELERY_BROKER_URL", "CLAUDETTE_", "OMP_NUM_THREADS")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    environment |= {name: str(scratch / name) for name in ("CLAUDETTE_HOME", "HF_HUB_CACHE", "PIP_CACHE_DIR")}
    environment["BROWSER"] = "true"  # a browser that does nothing, since the link works once
    clone_to_sample(clone := scratch / "clone", environment)
    times = [first_analysis(clone, environment, scratch / f"home-{number}") for number in range(5)]
    print(f"A first analysis in a new data folder: {median(times):.1f} s, and at most {max(times):.1f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
