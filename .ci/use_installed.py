"""Uses an installed Claudette as a newcomer would: the command, then the site."""

import json
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import httpx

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


assert SAMPLE.is_relative_to(sys.prefix), f"{SAMPLE} is not the installed copy"
english, german = map(
    json.loads, claudette("analyze", SAMPLE, "-", "--format=jsonl", text=GERMAN).splitlines()
)
assert all(any(clause["findings"] for clause in report["clauses"]) for report in (english, german))
assert "</html>" in claudette("analyze", SAMPLE, "--format=html")

with socket.create_server(("127.0.0.1", 0)) as probe:
    port = probe.getsockname()[1]
with subprocess.Popen([COMMAND, "serve", "--port", str(port)], stdout=subprocess.DEVNULL) as server:
    try:
        check_site(
            httpx.Client(base_url=f"http://127.0.0.1:{port}", follow_redirects=True, timeout=60), english
        )
    finally:
        server.terminate()
print("The installed wheel analyses and serves.")
