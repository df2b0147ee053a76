import hashlib
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from huggingface_hub import constants

from memnet import downloading, encoders
from memnet.downloading import Pin, download
from memnet.encoders import FILES, EncoderError
from tests.support.hub import Hub

NAME, REVISION = "someone/tiny", "1" * 40
PUBLISHED = {file: random.Random(file).randbytes(400_000) for file in FILES}
PINS = [Pin(len(data), hashlib.sha256(data).hexdigest()) for data in PUBLISHED.values()]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with Hub(dict(PUBLISHED)) as hub:
        monkeypatch.delenv("CLAUDETTE_ENCODERS", raising=False)
        monkeypatch.setattr(constants, "ENDPOINT", hub.address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(downloading, "PAUSE_SECONDS", 0)
        monkeypatch.setitem(encoders.PINNED, NAME, (REVISION, *PINS))
        yield hub


def new_run():
    """What a new process finds."""
    encoders._downloads.pop(NAME, None)
    return encoders.encoder_folder.__wrapped__(NAME)


def held_in(folder):
    return {file: (folder / file).read_bytes() for file in FILES}


def test_the_pinned_revision_is_fetched_once_and_progress_is_told(hub, caplog):
    assert held_in(new_run()) == held_in(new_run()) == PUBLISHED
    assert hub.asked == [(f"/{NAME}/resolve/{REVISION}/{file}", 0) for file in FILES]
    assert "0 of 1 MB" in caplog.text


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_the_next_run_goes_on_where_a_download_dropped(hub, takes_ranges):
    hub.budget = 550_000
    with pytest.raises(EncoderError, match="could not be downloaded"):
        new_run()
    hub.budget, hub.asked, hub.takes_ranges = 10**9, [], takes_ranges
    assert held_in(new_run()) == PUBLISHED
    assert [start for _, start in hub.asked] == [150_000 * takes_ranges, 0]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1] + bytes([data[-1] ^ 1])])
def test_a_damaged_file_is_fetched_again_or_named(hub, tmp_path, monkeypatch, damage):
    path = new_run() / "tokenizer.json"
    path.write_bytes(damage(path.read_bytes()))
    (tmp_path / "tiny").symlink_to(path.parent)
    with (
        monkeypatch.context() as own_folder,
        pytest.raises(EncoderError, match=r"tokenizer\.json is damaged"),
    ):
        own_folder.setenv("CLAUDETTE_ENCODERS", str(tmp_path))
        new_run()
    assert (held_in(new_run()), len(hub.asked)) == (PUBLISHED, 4)


def test_a_damaged_beginning_is_dropped(hub):
    path = new_run() / "config.json"
    path.unlink()
    path.with_name("config.json.part").write_bytes(b"wrong")
    assert held_in(new_run()) == PUBLISHED


@pytest.mark.parametrize(
    ("served", "cause"),
    [(bytes(400_000), "not the published"), (bytes(500_000), "not the published"), (None, "404")],
)
def test_another_file_is_never_kept(hub, tmp_path, served, cause):
    hub.files["config.json"] = served
    with pytest.raises(EncoderError, match=cause):
        new_run()
    assert not list(tmp_path.rglob("config.json"))


def test_offline_mode_asks_nobody(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(EncoderError, match="HF_HUB_OFFLINE"):
        new_run()
    assert hub.asked == []


def test_workers_that_share_a_cache_download_once(hub, tmp_path):
    def bring(_):
        download(f"{hub.address}/config.json", tmp_path / "file", PINS[0], lambda done: None)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(bring, range(4)))
    assert (PINS[0].fits(tmp_path / "file"), len(hub.asked)) == (True, 1)
