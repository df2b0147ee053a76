import pytest
from click.testing import CliRunner

from claudette.commands.rules import command

RULE = "If a clause is jurisdiction and mentions “Köln” then it is not unfair.\r\n"


def check(tmp_path, data, *options):
    (tmp_path / "our.rules").write_bytes(data)
    return CliRunner().invoke(command, ["check", str(tmp_path / "our.rules"), *options])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    result = check(tmp_path, RULE.encode(encoding))
    assert result.exit_code == 0
    assert 'Mentions(c, "köln") → ¬Unfair(c, jurisdiction)' in result.stdout


def test_every_fault_is_listed(tmp_path):
    result = check(tmp_path, f"If it is arbitraton then it is fair.\n{RULE}Nonsense".encode())
    assert result.exit_code == 2
    assert 'Line 1: There is no category "arbitraton". Did you mean "arbitration"?' in result.stderr
    assert "Line 3" in result.stderr


def test_a_pack_brings_its_categories(tmp_path):
    pack = tmp_path / "pack.toml"
    pack.write_text('[[rationale]]\nid = "r-1"\ncategory = "hidden_fees"\nlevel = 2\ntext = "It hides."')
    rule = b"If a clause is hidden fees then it is clearly unfair."
    assert [check(tmp_path, rule, *options).exit_code for options in ([], ["--rationales", str(pack)])] == [
        2,
        0,
    ]


def test_drafting_without_an_endpoint_prints_examples():
    result = CliRunner().invoke(command, ["draft", "waiving a jury trial"])
    assert result.stdout.startswith('If a clause mentions "jury"')
