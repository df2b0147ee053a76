"""No process of a site calls anywhere unasked."""

import os

from huggingface_hub.constants import HF_HOME

from claudette.analysis import Analyzer
from tests.api.clients import TERMS
from tests.operations.deployments import Single

# Every Python process of the site loads this. It notes and refuses what would leave the machine.
WATCHER = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        place = arguments[0] if "get" in event else arguments[1]
        if not isinstance(place, str) or "get" in event:
            host = place[0] if isinstance(place, tuple) else place
            if host not in ("127.0.0.1", "localhost"):
                with open(os.environ["TRIED"], "a") as tried:
                    print(event, host, file=tried)
                raise OSError("there is no network")

sys.addaudithook(watch)
open(os.environ["TRIED"], "a").close()
"""


def test_serve_without_a_network_tries_nothing_and_queues_nothing(tmp_path, monkeypatch):
    Analyzer().warm_up()  # the one download, which the docs announce
    for name in [name for name in os.environ if name.upper().endswith(("_PROXY", "_TELEMETRY"))]:
        monkeypatch.delenv(name)
    (tmp_path / "sitecustomize.py").write_text(WATCHER)
    (user_folder := tmp_path / "user").mkdir()
    environment = dict.fromkeys(
        ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(user_folder)
    )
    environment |= {"HF_HOME": HF_HOME, "TRIED": str(tmp_path / "tried")}
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    with Single(**environment) as site:
        report = site.api.post("/analyze", json={"text": TERMS}).json()
        assert report["status"] == "analyzed", report["error"]
        assert "//" not in site.api.get("/docs").text.replace("://127.0.0.1", "")  # no script from elsewhere
        sockets = [each for child in site.web.process.children(True) for each in child.net_connections()]
    assert (tmp_path / "tried").read_text() == ""
    assert {each.raddr.ip for each in sockets if each.raddr} <= {"127.0.0.1"}
    # Native libraries escape the watcher, but keep what they could not send under the user's folder.
    assert [path for path in user_folder.rglob("*") if path.is_file()] == []
