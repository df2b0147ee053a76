"""What can be checked of docker/ with no Docker engine."""

import json
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from django.core.management import CommandError, call_command, get_commands, load_command_class

from claudette.leases.models import Worker

DOCKER = Path(__file__).parents[2] / "docker"
DOCKERFILE = (DOCKER / "Dockerfile").read_text()
SERVICES = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]


def test_the_entry_commands_and_build_targets_exist():
    commands = [
        *map(json.loads, re.findall(r'CMD (\["claudette".*\])', DOCKERFILE)),
        SERVICES["migrate"]["command"],
    ]
    assert len(commands) == 4
    for _, name, *arguments in commands:
        name = name.replace("-", "_")
        load_command_class(get_commands()[name], name).create_parser("claudette", name).parse_args(arguments)
    targets = {service["build"]["target"] for service in SERVICES.values() if "build" in service}
    assert targets < set(re.findall(r"^FROM .* AS (\S+)", DOCKERFILE, re.MULTILINE))


def test_the_site_starts_without_the_packages_that_its_image_leaves_out():
    left_out = re.findall(r"^[\w-]+", (DOCKER / "worker-only.txt").read_text(), re.MULTILINE)
    modules = [name.replace("scikit-learn", "sklearn") for name in left_out]
    program = f"import sys; sys.modules.update(dict.fromkeys({modules})); import claudette.wsgi"
    assert "torch" in modules
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_worker_is_healthy_once_this_machine_has_loaded_its_model(db):
    Worker.objects.create(name="elsewhere:1", queue="analysis")
    with pytest.raises(CommandError, match="No worker"):
        call_command("worker_health")
    Worker.objects.create(name=f"{socket.gethostname()}:1", queue="analysis", problem="The model is loading.")
    with pytest.raises(CommandError, match="loading"):
        call_command("worker_health")
    Worker.objects.update(problem="")
    call_command("worker_health")
