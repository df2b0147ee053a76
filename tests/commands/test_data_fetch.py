import hashlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from click.testing import CliRunner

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
    assert len(addresses) == len(fetching.manifest()) == 518
