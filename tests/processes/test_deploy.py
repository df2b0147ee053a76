import json
import logging
import os
import subprocess
import sys

from claudette.logs import JsonFormatter


def test_a_team_deployment_passes_the_deployment_checks():
    command = [sys.executable, "-m", "claudette", "check", "--deploy", "--fail-level", "WARNING"]
    environment = os.environ | {"CLAUDETTE_URL": "https://terms.example.org", "CLAUDETTE_PROXIES": "1"}
    del environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
    checked = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


def test_pages_carry_a_strict_policy_and_other_hosts_are_refused(client, db):
    policy = client.get("/sign-in/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy
    assert client.get("/sign-in/", headers={"Host": "elsewhere.example"}).status_code == 400


def test_logs_are_json_without_contract_text_or_secret_links(owner, client, caplog):
    secret = "Zyxwvut"
    caplog.set_level(logging.WARNING, "django.request")
    caplog.set_level(logging.INFO, "claudette")
    owner.post("/", {"text": secret})
    owner.get("/", {"q": secret})
    client.get(f"/sign-in/{secret}/")
    try:
        raise ValueError(secret)
    except ValueError:
        logging.getLogger("claudette").exception("job raised")

    lines = [JsonFormatter().format(record) for record in caplog.records]
    assert secret not in "".join(lines)
    entries = [json.loads(line) for line in lines]
    assert ("sign-in/<str:token>/", 410) in [(entry.get("route"), entry.get("status")) for entry in entries]
    assert entries[-1]["exception"] == "ValueError"
