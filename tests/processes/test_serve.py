import os
import signal
import socket
from datetime import timedelta
from pathlib import Path

import httpx
import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from claudette.documents.models import Analysis
from claudette.documents.submitting import Submission, submit
from claudette.home import home
from claudette.leases.claims import claim
from claudette.leases.models import Worker
from tests.support.live import eventually


def test_healthz_waits_for_a_ready_worker(client, db):
    assert client.get("/healthz").status_code == 503
    Worker.objects.create(name="loading", queue="analysis", problem="The model is loading.")
    assert client.get("/healthz").status_code == 503
    Worker.objects.create(name="ready", queue="analysis")
    assert client.get("/healthz").status_code == 200


def test_health_checks_fail_while_a_ready_worker_takes_no_job(client, workspace, owner):
    Worker.objects.create(name=f"{socket.gethostname()}:1", queue="analysis")
    submit(workspace, [Submission(name, b"We may close your account.") for name in "ab"])
    assert client.get("/healthz").status_code == 200
    Analysis.objects.update(due_at=timezone.now() - timedelta(minutes=5))
    assert client.get("/healthz").json() == {"status": "jobs do not move: analysis"}
    assert "no worker takes them" in owner.get("/status/").text
    with pytest.raises(CommandError, match="no worker takes them"):
        call_command("worker_health")
    claim(Analysis.due())  # a long queue that moves is healthy
    assert client.get("/healthz").status_code == 200
    call_command("worker_health")


def test_the_site_is_private_and_the_printed_link_signs_in(server):
    assert "My workspace" in httpx.get(server.link, follow_redirects=True, timeout=60, trust_env=False).text
    sockets = [each for child in server.children() for each in child.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    assert (home() / "secret-key").stat().st_mode & 0o077 == 0


def test_a_killed_worker_is_replaced_and_a_lost_message_loses_nothing(site, server, monkeypatch):
    ready = Worker.alive().filter(queue="analysis", problem="")
    worker = eventually(ready.last, 120)
    os.kill(int(worker.name.rpartition(":")[2]), signal.SIGKILL)
    monkeypatch.setattr("claudette.documents.submitting.wake", lambda queue: None)
    (analysis,) = submit(site.workspace, [Submission("terms.txt", b"We may close your account.")])
    eventually(Analysis.objects.filter(pk=analysis.pk, state="done").exists)


def test_the_web_process_loads_no_model(site, server):
    httpx.get(f"{site.url}/sign-in/", timeout=60, trust_env=False).raise_for_status()
    web = [each for each in server.children() if "web" in each.cmdline()]
    libraries = "".join(Path(f"/proc/{each.pid}/maps").read_text() for each in web)
    assert web and "libtorch" not in libraries and "onnxruntime" not in libraries


def test_a_taken_port_is_explained(monkeypatch):
    monkeypatch.setattr("claudette.processes.management.commands.serve.PORT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CommandError, match="--port"):
        call_command("serve", port=taken.getsockname()[1])
