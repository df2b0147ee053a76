"""Finds a base encoder's files, in the model hub's cache or a folder that the user names, and checks them."""

import logging
import os
import sys
import threading
import time
from functools import cache
from pathlib import Path

from claudette.translation import gettext_noop
from memnet.downloading import Pin, download

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
# Each encoder's revision, and a pin for each of its files.
PINNED = {
    ENGLISH: (
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        Pin(612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        Pin(466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
        Pin(90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
    ),
    MULTILINGUAL: (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        Pin(645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
        Pin(9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
        Pin(470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
    ),
}
RETRY_SECONDS = 10  # so that a thousand documents do not each wait for the same failure
LOG_SECONDS = 10

_NOT_THERE = gettext_noop("CLAUDETTE_ENCODERS is set, but %(folder)s does not hold a copy of %(name)s.")
_DAMAGED = gettext_noop(
    "%(file)s is damaged, or is not from revision %(revision)s of %(name)s. Copy that file again."
)
_NOT_DOWNLOADED = gettext_noop(
    "The encoder %(name)s could not be downloaded (%(cause)s). "
    "Connect to the network, or set CLAUDETTE_ENCODERS to a folder that holds it."
)
_PROGRESS = gettext_noop("A model is downloading, which happens only once: %(done)s of %(total)s MB.")

_downloads: dict[str, "_Download"] = {}
_starting = threading.Lock()
_never_wait = threading.Event()


class ModelError(Exception):
    """A model or its encoder cannot be loaded. The message says what to do."""


class EncoderError(ModelError):
    """A base encoder is missing or damaged, and could not be fetched."""


class StillDownloadingError(Exception):
    """Raised in place of waiting, after `never_wait`. Try again when `download_progress` is empty."""


@cache
def encoder_folder(name: str) -> Path:
    """`CLAUDETTE_ENCODERS` names a folder with one subfolder per encoder, for machines with no network."""
    if name not in PINNED and Path(name).is_dir():
        return Path(name)
    if root := os.environ.get("CLAUDETTE_ENCODERS"):
        return _own_copy(name, Path(root).expanduser() / name.rpartition("/")[2])
    return _pinned_copy(name) if name in PINNED else _latest_copy(name)


def never_wait() -> None:
    """For a process that has other work to do while an encoder downloads."""
    _never_wait.set()


def download_progress() -> str:
    """A sentence while this process downloads an encoder, and otherwise nothing. Any thread may ask."""
    return next((each.progress() for each in list(_downloads.values()) if each.is_alive()), "")


def _unsound(name: str, folder: Path) -> dict[str, Pin]:
    pins: tuple[Pin, ...] = PINNED[name][1:]
    return {file: pin for file, pin in zip(FILES, pins, strict=True) if not pin.fits(folder / file)}


def _own_copy(name: str, folder: Path) -> Path:
    if not (folder / "config.json").is_file():
        raise EncoderError(_NOT_THERE % {"folder": folder, "name": name})
    if name in PINNED and (file := next(iter(_unsound(name, folder)), None)):
        raise EncoderError(_DAMAGED % {"file": folder / file, "revision": PINNED[name][0], "name": name})
    return folder


def _pinned_copy(name: str) -> Path:
    """Kept where the hub's client would keep it, so that one copy serves every program and data folder."""
    from huggingface_hub import constants as hub

    revision = PINNED[name][0]
    folder = Path(hub.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots", revision)
    with _starting:
        running = _downloads.get(name)
        if not running or running.is_over():
            if not (wanted := _unsound(name, folder)):
                return folder
            if hub.HF_HUB_OFFLINE:
                raise EncoderError(_NOT_DOWNLOADED % {"name": name, "cause": "HF_HUB_OFFLINE"})
            running = _downloads[name] = _Download(
                f"{hub.ENDPOINT}/{name}/resolve/{revision}", folder, wanted
            )
            running.start()
    if _never_wait.is_set() and running.is_alive():
        raise StillDownloadingError(name)
    running.join()
    if running.error:
        raise EncoderError(_NOT_DOWNLOADED % {"name": name, "cause": running.error}) from running.error
    return folder


def _latest_copy(name: str) -> Path:
    """Any other encoder, for training and benchmarks."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        kept = {file: try_to_load_from_cache(name, file) for file in FILES}
        if not all(isinstance(path, str) for path in kept.values()):
            kept = {file: hf_hub_download(name, file) for file in FILES}
    except (OSError, ValueError) as error:
        raise EncoderError(_NOT_DOWNLOADED % {"name": name, "cause": error}) from error
    return Path(str(kept["config.json"])).parent


class _Download(threading.Thread):
    def __init__(self, address: str, folder: Path, files: dict[str, Pin]) -> None:
        super().__init__(daemon=True)
        self._address, self._folder, self._files = address, folder, files
        self._done = dict.fromkeys(files, 0)
        self._total = sum(pin.size for pin in files.values())
        self._next_log = self._retry_at = 0.0
        self.error: Exception | None = None

    def is_over(self) -> bool:
        return not self.is_alive() and time.monotonic() >= self._retry_at

    def progress(self) -> str:
        return _PROGRESS % {"done": round(sum(self._done.values()) / 1e6), "total": round(self._total / 1e6)}

    def run(self) -> None:
        from tqdm import tqdm

        def note(done: int) -> None:
            self._done[file] = done
            bar.update(sum(self._done.values()) - bar.n)
            if bar.disable and self._total > 1e6 and time.monotonic() > self._next_log:
                self._next_log = time.monotonic() + LOG_SECONDS
                logging.getLogger(__name__).warning(self.progress())

        try:
            look = {"unit": "B", "unit_scale": True, "leave": False, "disable": not sys.stderr.isatty()}
            with tqdm(desc="Downloading the encoder, once", total=self._total, **look) as bar:
                for file, pin in self._files.items():
                    download(f"{self._address}/{file}", self._folder / file, pin, note)
        except Exception as error:
            self.error, self._retry_at = error, time.monotonic() + RETRY_SECONDS
