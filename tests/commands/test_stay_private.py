"""The command and the library call nowhere unasked, and leave nothing to be sent later."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from memnet.encoders import ENGLISH, MULTILINGUAL, encoder_folder
from tests.commands.test_analyze import TERMS
from tests.operations.test_wait_for_encoder import GERMAN
from tests.processes.test_stay_private import WATCHER

LIBRARY = "from claudette.analysis import Analyzer; assert Analyzer().analyze('en.md').flagged"


@pytest.fixture
def left_by(tmp_path):
    """Runs Python as a new user with no network, and gives the files that it left in that user's folder."""
    for name in (ENGLISH, MULTILINGUAL):
        encoder_folder(name)  # the one download, which the docs announce
    for name, text in {"sitecustomize.py": WATCHER, "en.md": TERMS, "de.md": GERMAN}.items():
        (tmp_path / name).write_text(text, "utf-8")
    environment = {
        "HF_HUB_CACHE": HF_HUB_CACHE,
        "CLAUDETTE_HOME": str(tmp_path / "home"),
        "TRIED": str(tmp_path / "tried"),
        "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]),
    }

    def run(user, *arguments):
        (folder := tmp_path / user).mkdir()
        own = environment | {"HOME": str(folder)}
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=own, check=True, capture_output=True)
        assert (tmp_path / "tried").read_text() == ""
        return [path for path in folder.rglob("*") if path.is_file()]

    return run


def queued_events(files):
    count = 0
    for path in (path for path in files if path.suffix == ".db"):
        with closing(sqlite3.connect(path)) as queue:
            count += queue.execute("SELECT count(*) FROM events").fetchone()[0]
    return count


def test_the_command(left_by):
    assert left_by("user", "-m", "claudette", "analyze", "en.md", "de.md", "-o", "report.pdf") == []


def test_the_library(left_by):
    assert left_by("user", "-c", LIBRARY) == []


def test_the_library_adds_nothing_to_what_a_programs_own_onnx_runtime_queues(left_by):
    alone = left_by("alone", "-c", "import onnxruntime")
    assert queued_events(left_by("both", "-c", f"import onnxruntime; {LIBRARY}")) == queued_events(alone)
