import json

import pytest
from click.testing import CliRunner

from claudette.commands.compare import command
from tests.portfolio.terms import NEW, OLD, TERMINATION


@pytest.fixture
def compare(tmp_path):
    def run(new, *options, name="new.md"):
        (tmp_path / "old.md").write_text(OLD)
        (tmp_path / name).write_bytes(new)
        return CliRunner().invoke(command, [str(tmp_path / "old.md"), str(tmp_path / name), *options])

    return run


def test_leads_with_the_new_finding(compare):
    result = compare(NEW.encode(), "--format", "json")
    added, changed = json.loads(result.stdout)["changes"]
    assert result.exit_code == 0
    assert (added["kind"], added["old"], added["new"]["text"]) == ("added", None, TERMINATION)
    assert added["new"]["findings"][0]["category"] == "unilateral_termination"
    assert (changed["kind"], "30 days" in changed["old"]["text"]) == ("changed", True)


def test_another_format_and_encoding_are_no_change(compare):
    plain = (
        OLD.replace("## ", "").replace("# ", "").replace(" can close", "\ncan close").replace("\n", "\r\n")
    )
    result = compare(plain.encode("utf-16"), name="new.txt")
    assert (result.exit_code, "The wording is the same." in result.stdout) == (0, True)


def test_an_unreadable_version_is_exit_3_and_no_verdict(compare):
    result = compare(b"")
    assert result.exit_code == 3
    assert "Not compared" in result.stdout
    assert "new.md" in result.stderr


def test_why_a_version_is_unreadable_is_told_in_the_chosen_language(compare):
    english, german = (compare(b"", "--language", code).stderr.split(": ")[1] for code in ("en", "de"))
    assert english.split(".")[0] != german.split(".")[0]


def test_a_wrong_call_is_exit_2(compare):
    assert compare(b"", "--format", "pdf").exit_code == 2
