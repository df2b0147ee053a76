import hashlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import click
import pytest
from click.testing import CliRunner

from claudette.commands.common import require_corpora
from claudette.commands.data import command
from claudette_lab import fetching

NAME, DATA = "tos100/KB/A_KB.txt", b"a ground"


@pytest.fixture
def target(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDETTE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(fetching, "manifest", lambda: {NAME: hashlib.sha256(DATA).hexdigest()})
    return tmp_path / "home/corpora" / NAME


def put(path, data):
    path.parent.mkdir(parents=True)
    path.write_bytes(data)


def test_it_downloads_from_the_pinned_commit(target, tmp_path, monkeypatch):
    put(tmp_path / "host" / fetching.address_of(NAME).removeprefix(f"{fetching.HOST}/"), DATA)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "host")
    ) as host:
        Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(fetching, "HOST", f"http://127.0.0.1:{host.server_port}")
        result = CliRunner().invoke(command, ["fetch"])
        host.shutdown()
    assert (result.exit_code, target.read_bytes()) == (0, DATA)
    assert "Brought 0 files" in CliRunner().invoke(command, ["fetch"]).stdout


def test_a_changed_file_is_refused(target, tmp_path):
    put(tmp_path / "copy" / NAME, b"something else")
    result = CliRunner().invoke(command, ["fetch", "--from", str(tmp_path / "copy")])
    assert (result.exit_code, target.exists()) == (2, False)
    assert "SHA-256 differs" in result.stderr


def test_every_published_file_has_an_address():
    addresses = {fetching.address_of(name) for name in fetching.manifest()}
    assert len(addresses) == len(fetching.manifest()) == 518 + len(fetching.contracts())
    assert fetching.address_of("text/en/ASUS.md").endswith("748246/ASUS/Terms%20of%20Service.md")


@pytest.mark.parametrize("folder", ["copy", "documents"])
def test_a_copy_brings_contracts_and_rebuilt_corpora(target, tmp_path, monkeypatch, folder):
    monkeypatch.setattr(fetching, "manifest", lambda: {"text/en/ASUS.md": hashlib.sha256(DATA).hexdigest()})
    put(tmp_path / folder / "text/en/ASUS.md", DATA)
    put(tmp_path / "copy/pac/validation.csv", DATA)
    result = CliRunner().invoke(command, ["fetch", "--from", str(tmp_path / "copy")])
    assert "Brought 2 files" in result.stdout
    assert "OpenTermsArchive/contrib-versions: ODC-By" in result.stdout
    with pytest.raises(click.UsageError, match="lacks uokik, which"):
        require_corpora(tmp_path / "home/corpora", "text", "pac", "uokik")


def test_every_labelled_contract_can_be_fetched():
    data = Path(fetching.__file__).with_name("data")
    labels = [*data.glob("**/text/*/*.txt"), *data.glob("*/outcomes/??/*.txt")]
    assert labels
    assert {f"text/{path.parent.name}/{path.stem}.md" for path in labels} <= set(fetching.contracts())
