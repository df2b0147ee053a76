"""Every failure is one line and an exit code other than 1, and loses no earlier report."""

import os
import resource
import stat
import subprocess
import sys

import pytest

from claudette.analysis import Analyzer
from tests.commands.test_analyze import TERMS


@pytest.fixture(autouse=True)
def folder(tmp_path):
    (tmp_path / "terms.md").write_text(TERMS, "utf-8")
    (tmp_path / "report.html").write_text("earlier")


def run(folder, *arguments, env=(), **options):
    return subprocess.run(
        [sys.executable, "-B", "-m", "claudette", *arguments],
        cwd=folder,
        env=os.environ | dict(env),
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def assert_nothing_lost(folder):
    assert {path.name for path in folder.iterdir()} == {"terms.md", "report.html"}
    assert (folder / "report.html").read_text() == "earlier"


def test_a_full_disk_leaves_the_earlier_report(tmp_path):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    Analyzer().warm_up()
    result = run(tmp_path, "analyze", "terms.md", "--no-cache", "-o", "report.html", preexec_fn=little_room)
    assert result.stderr == "Error: report.html could not be written: File too large.\n"
    assert result.returncode == 5
    assert_nothing_lost(tmp_path)


@pytest.mark.parametrize(
    ("error", "code", "words"),
    [
        (KeyboardInterrupt(), 130, "Interrupted"),
        (KeyError("two\nlines"), 7, "KeyError"),
        (MemoryError(), 7, "Memory"),
    ],
)
def test_a_stop_halfway_leaves_the_earlier_report(claudette, tmp_path, monkeypatch, error, code, words):
    def one_report(self, sources):
        yield next(analyze_many(self, sources))
        raise error

    analyze_many = Analyzer.analyze_many
    monkeypatch.setattr(Analyzer, "analyze_many", one_report)
    result = claudette("analyze", "terms.md", "terms.md", "--format=jsonl", "-o", "report.html")
    assert (result.exit_code, result.stderr.count("\n"), words in result.stderr) == (code, 1, True)
    assert_nothing_lost(tmp_path)


def test_a_replaced_report_keeps_its_link_and_permissions(claudette, tmp_path):
    (tmp_path / "report.html").chmod(0o600)
    (tmp_path / "link.html").symlink_to("report.html")
    assert claudette("analyze", "terms.md", "-o", "link.html").exit_code == 0
    assert "</html>" in (tmp_path / "report.html").read_text()
    assert stat.S_IMODE((tmp_path / "report.html").stat().st_mode) == 0o600


def test_a_closed_pipe_is_silent(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    result = run(tmp_path, "rules", "examples", stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, "")


@pytest.mark.parametrize(
    ("arguments", "variable", "value", "code"),
    [
        (["analyze", "terms.md"], "CLAUDETTE_ENCODERS", "nowhere", 4),
        (["analyze", "terms.md"], "CLAUDETTE_HOME", "terms.md/home", 5),
        (["login-link"], "DATABASE_URL", "sqlite:///terms.md", 6),
        (["backup", "saved.zip"], "DATABASE_URL", "sqlite:///terms.md", 6),
        (["serve"], "CLAUDETTE_RETENTION_DAYS", "many", 2),
    ],
)
def test_a_wrong_setting_has_its_code(tmp_path, arguments, variable, value, code):
    result = run(tmp_path, *arguments, env={variable: value})
    assert (result.returncode, result.stderr.count("\n")) == (code, 1), result.stderr


@pytest.mark.parametrize("name", ["train", "evaluate", "bench"])
def test_a_command_that_needs_torch_names_the_line_to_run(claudette, monkeypatch, name):
    monkeypatch.setitem(sys.modules, "torch", None)
    result = claudette(name)
    assert (result.exit_code, result.stderr.endswith("pip install '.[torch]'\n")) == (4, True)
