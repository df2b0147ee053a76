"""Runs the examples of docs/api.md, as they are written, against a real site."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from claudette.api.v1 import api as v1
from tests.api.clients import TERMS, ApiClient, zipped
from tests.support.factories import run_jobs

DOCS = (Path(__file__).parents[2] / "docs" / "api.md").read_text()


def examples(language):
    return re.findall(rf"^```{language}\n(.*?)^```", DOCS, re.DOTALL | re.MULTILINE)


@pytest.fixture
def run(site, tmp_path):
    (tmp_path / "terms.txt").write_text(TERMS)
    (tmp_path / "contracts.zip").write_bytes(zipped({"a.txt": TERMS, "b.txt": TERMS}))
    (tmp_path / "contracts").mkdir()
    for name, text in {"good.txt": TERMS, "empty.txt": ""}.items():
        (tmp_path / "contracts" / name).write_text(text)
    environment = os.environ | {"API": f"{site.url}/api/v1", "KEY": ApiClient(site.workspace).key}
    return lambda *command: subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="needs curl and jq")
def test_the_curl_examples(run, tmp_path):
    printed = run("bash", "-euo", "pipefail", "-c", "\n".join(examples("sh")))
    assert "unilateral_termination" in printed and '"code"' not in printed
    results = map(json.loads, (tmp_path / "results.jsonl").read_text().splitlines())
    assert [report["custom_id"] for report in results] == ["acme", "globex"]
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_the_python_example(run):
    printed = run(sys.executable, "-c", examples("python")[0])
    assert "empty.txt failed" in printed and "good.txt unilateral_termination" in printed


def test_the_webhook_example(api, receiver, monkeypatch, capsys):
    monkeypatch.setenv("WEBHOOK_SECRET", api.send("/webhooks", {"url": receiver.url}).json()["secret"])
    batch = api.get(api.start({})).json()
    run_jobs()
    exec(examples("python")[1], example := {})
    headers, body = receiver.received[0]
    example["receive"](body, headers)
    assert batch["id"] in capsys.readouterr().out


def test_every_call_is_listed():
    for path, calls in v1.get_openapi_schema()["paths"].items():
        for method in calls:
            assert re.search(rf"`[A-Z, ]*{method.upper()}[A-Z, ]* {re.escape(path[7:])}[`?]", DOCS), path
