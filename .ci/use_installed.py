"""Uses an installed Claudette as a newcomer would: the command, the site and retraining, with no torch."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import django
import httpx

from claudette.analysis.exports import FORMATS

COMMAND = Path(sys.prefix, "bin", "claudette")
SAMPLE = Path(str(files("claudette.documents") / "sample.md"))
GERMAN = (
    "Nutzungsbedingungen\n\nWir können Ihr Konto jederzeit ohne Angabe von Gründen kündigen oder sperren."
)


def claudette(*arguments, text=None):
    return subprocess.run([COMMAND, *arguments], input=text, stdout=subprocess.PIPE, text=True).stdout.strip()


def wait_until_healthy(site):
    for _ in range(600):
        with suppress(httpx.TransportError):
            if site.get("/healthz").status_code == 200:
                return
        time.sleep(0.2)
    raise TimeoutError("The site did not become healthy.")


def check_site(site, expected):
    wait_until_healthy(site)
    site.headers["Authorization"] = f"Bearer {claudette('apikey', 'create', '--workspace', 'Wheel')}"
    answer = site.post("/api/v1/analyze", json={"text": SAMPLE.read_text("utf-8"), "filename": SAMPLE.name})
    assert answer.raise_for_status().json()["clauses"] == expected["clauses"]
    page = site.get("/", headers={"Accept-Language": "de"}).raise_for_status().text
    assert "login-link" in page
    assets = re.findall(r'"(/static/[^"]+)"', page)
    assert assets
    for asset in assets:
        site.get(asset).raise_for_status()


def check_retraining():
    """The running site's own worker does it."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "claudette.settings"
    django.setup()
    sys.path.append(str(Path(__file__).parents[1]))  # last, so that only the tests come from the checkout
    from claudette.learning.families import FAMILIES
    from claudette.learning.snapshots import start_run
    from tests.learning.clauses import FAIR, INDEMNITIES, UNFAIR, judge_some
    from tests.support.factories import make_member, make_workspace

    judge_some(owner := make_member(workspace := make_workspace()), FAIR)
    judge_some(owner, INDEMNITIES, **UNFAIR)
    run = start_run(workspace, FAMILIES["en"], "the wheel's check")
    for _ in range(600):
        time.sleep(0.5)
        run.refresh_from_db()
        if not run.pending:
            break
    assert (run.state, bool(run.model_file)) == ("done", True), run.error


assert not any(map(find_spec, ("torch", "transformers", "onnx", "sklearn", "pytest")))
refusal = subprocess.run([COMMAND, "train"], capture_output=True, text=True)
assert (refusal.returncode, "pip install '.[torch]'" in refusal.stderr) == (4, True)
assert SAMPLE.is_relative_to(sys.prefix), f"{SAMPLE} is not the installed copy"
english, german = map(
    json.loads, claudette("analyze", SAMPLE, "-", "--format=jsonl", text=GERMAN).splitlines()
)
assert all(any(clause["findings"] for clause in report["clauses"]) for report in (english, german))
assert "</html>" in claudette("analyze", SAMPLE, "--format=html")
for name in FORMATS.keys() - {"marked-pdf"}:
    subprocess.run([COMMAND, "analyze", SAMPLE, "--format", name, "--output", f"report.{name}"], check=True)

with socket.create_server(("127.0.0.1", 0)) as probe:
    port = probe.getsockname()[1]
with subprocess.Popen([COMMAND, "serve", "--port", str(port)], stdout=subprocess.DEVNULL) as server:
    try:
        check_site(
            httpx.Client(base_url=f"http://127.0.0.1:{port}", follow_redirects=True, timeout=60), english
        )
        check_retraining()
    finally:
        server.terminate()
print("The installed wheel analyses, serves and retrains, without torch.")
