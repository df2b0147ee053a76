import json
import subprocess
import sys
from functools import partial
from importlib.resources import files
from pathlib import Path

import docx
import pytest

from claudette.analysis import Analyzer
from claudette.translation import translator

TERMS = files("claudette.documents").joinpath("sample.md").read_text("utf-8")


@pytest.fixture
def analyze(claudette, tmp_path):
    (tmp_path / "terms.md").write_text(TERMS, "utf-8")
    return partial(claudette, "analyze")


def reports(result):
    return [json.loads(line) for line in result.stdout_bytes.splitlines()]


def rationale_ids(result):
    return {m["id"] for c in reports(result)[0]["clauses"] for f in c["findings"] for m in f["rationales"]}


def test_the_command_and_the_library_agree(analyze):
    result = analyze("terms.md", "--format", "jsonl")
    assert (result.exit_code, reports(result)) == (0, [json.loads(Analyzer().analyze("terms.md").to_json())])


def test_files_folders_and_stdin_are_reported_in_order(analyze, tmp_path):
    for name in ("b.md", "a.html", "a_files/script.js", ".hidden"):
        (tmp_path / "folder" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "folder" / name).write_text(TERMS, "utf-8")
    result = analyze(
        "terms.md", "-", "missing.pdf", "folder", "--format=jsonl", "--fail-on=clearly", input=TERMS
    )
    assert [report["source"] for report in reports(result)] == [
        "terms.md", "-", "missing.pdf", "folder/a.html", "folder/b.md",
    ]  # fmt: skip
    assert (result.exit_code, reports(result)[2]["error"]["code"]) == (3, "not_found")
    assert "missing.pdf: failed" in result.stderr


def test_fail_on_is_a_gate(analyze):
    assert analyze("terms.md", "--fail-on", "clearly").exit_code == 1


def test_the_memory_can_be_changed(analyze, tmp_path):
    (tmp_path / "pack.toml").write_text(
        '[[rationale]]\nid = "law-9"\ncategory = "law"\nlevel = 2\n'
        'text = "These terms are governed by foreign laws."'
    )
    assert "CH-1" in rationale_ids(analyze("terms.md", "--format=jsonl"))
    changed = rationale_ids(
        analyze("terms.md", "--format=jsonl", "--without", "CH-1, CH-2", "--rationales=pack.toml")
    )
    assert "law-9" in changed
    assert not {"CH-1", "CH-2"} & changed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--without", "NOPE-1"], "NOPE-1"),
        (["--rationales", "terms.md"], "not valid TOML"),
        (["--rules", "terms.md"], "terms.md"),
        (["--model", "terms.md"], "not a Claudette model"),
        (["--language", "xx"], "'de'"),
        (["--output", "terms.md"], "one of the contracts"),
        (["--output", "no/folder/report.txt"], "no folder"),
    ],
)
def test_a_wrong_call_exits_2_and_loses_nothing(analyze, tmp_path, arguments, cause):
    result = analyze("terms.md", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1
    assert (tmp_path / "terms.md").read_text("utf-8") == TERMS


def test_the_output_name_chooses_the_format(analyze, tmp_path):
    analyze("terms.md", "-o", "report.pdf")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    analyze("terms.md", "-o", "report.docx")
    assert len(docx.Document(tmp_path / "report.docx").comments) > 0


def test_the_report_and_its_errors_come_in_the_language_asked_for(analyze, tmp_path):
    (tmp_path / "empty.md").touch()
    english = Analyzer().analyze("empty.md").error.message
    assert translator("de").stored(english) in analyze("empty.md", "--language=de").stderr
    assert '<html lang="de"' in analyze("terms.md", "--format=html", "--language=de").stdout


@pytest.mark.parametrize("format", ["docx", "redline", "marked-pdf"])
def test_a_missing_original_is_a_failed_file(analyze, format):
    result = analyze("missing.pdf", "--format", format, "-o", "out")
    assert (result.exit_code, "missing.pdf: failed" in result.stderr) == (3, True)


def test_near_misses_are_shown_when_asked_for(analyze):
    Path("deposit.txt").write_text("We may close your account at any time. The deposit is fully refundable.")
    assert "refundable" in analyze("deposit.txt", "--near-misses").stdout
    assert "refundable" not in analyze("deposit.txt").stdout


def test_analysing_imports_nothing_heavy(analyze, monkeypatch):
    monkeypatch.setenv("CLAUDETTE_ENGINE", "onnx")
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "claudette", "analyze", "terms.md"],
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert (run.returncode, "onnxruntime" in imported) == (0, True)
    assert not imported & {"torch", "transformers", "django", "sklearn"}
