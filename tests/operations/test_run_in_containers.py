"""What can be checked of docker/ with no Docker engine."""

import json
import re
import socket
import subprocess
import sys
import tomllib
from itertools import chain
from pathlib import Path

import pytest
import yaml
from django.core.management import CommandError, call_command, get_commands, load_command_class
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from claudette.leases.models import Worker

DOCKER = Path(__file__).parents[2] / "docker"
DOCKERFILE = (DOCKER / "Dockerfile").read_text()
PROJECT = tomllib.loads((DOCKER.parent / "pyproject.toml").read_text())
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


def test_the_images_are_given_all_that_the_wheel_is_built_from():
    wheel = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]
    given = re.findall(r"^!(.+)", (DOCKER.parent / ".dockerignore").read_text(), re.MULTILINE)
    assert {*wheel["packages"], *wheel["force-include"], "constraints.txt"} <= set(given)


def test_every_dependency_is_locked_to_a_version_that_fits():
    lines = (DOCKER.parent / "constraints.txt").read_text().splitlines()
    locked = [Requirement(line) for line in lines if not line.startswith("#")]
    versions = {canonicalize_name(each.name): next(iter(each.specifier)).version for each in locked}
    extras = PROJECT["project"]["optional-dependencies"].values()
    for wanted in map(Requirement, chain(PROJECT["project"]["dependencies"], *extras)):
        if wanted.name != PROJECT["project"]["name"]:
            assert wanted.specifier.contains(versions[canonicalize_name(wanted.name)], True), "Run make lock."


def test_the_web_process_imports_nothing_that_runs_a_model():
    modules = ["onnx", "onnxruntime", "sklearn", "torch", "transformers"]
    program = f"import sys; sys.modules.update(dict.fromkeys({modules})); import claudette.wsgi"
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
