import sys

import click
import pytest
from click.testing import CliRunner

from claudette.commands import main


@pytest.fixture
def claudette(tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **options):
        monkeypatch.setattr(sys, "argv", ["claudette", *map(str, arguments)])
        return CliRunner().invoke(click.Command("", callback=main), [], catch_exceptions=False, **options)

    return run
