"""Downloads a file whose size and hash are known, going on where any earlier try or process stopped.

The model hub's own client starts afresh in each process.
"""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TRIES_WITHOUT_PROGRESS = 3
PAUSE_SECONDS = 1.0
TIMEOUT_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Pin:
    size: int
    sha256: str

    def fits(self, path: Path) -> bool:
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


def download(address: str, path: Path, pin: Pin, progress: Callable[[int], None]) -> None:
    """`path` gets the pinned bytes or stays as it was. Raises OSError."""
    import httpx
    from filelock import FileLock

    part = path.with_name(f"{path.name}.part")
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{part}.lock"):
        furthest, tries = 0, TRIES_WITHOUT_PROGRESS
        while not pin.fits(path):  # another process may have brought it meanwhile
            try:
                _go_on(address, part, pin.size, progress)
                if pin.fits(part):
                    part.replace(path)
                    return
                cause = "what arrived is not the published file"
            except httpx.HTTPStatusError as error:
                cause = f"status {error.response.status_code}"
            except httpx.HTTPError as error:
                cause = str(error) or type(error).__name__
            if (size := part.stat().st_size) >= pin.size:
                part.unlink()
            elif size > furthest:
                furthest, tries = size, TRIES_WITHOUT_PROGRESS
            if not (tries := tries - 1):
                raise OSError(cause)
            time.sleep(PAUSE_SECONDS)


def _go_on(address: str, part: Path, size: int, progress: Callable[[int], None]) -> None:
    import httpx

    with part.open("ab") as file:
        if (done := file.tell()) >= size:
            return
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={done}-"} if done else {})
        with httpx.stream(
            "GET", address, headers=headers, follow_redirects=True, timeout=TIMEOUT_SECONDS
        ) as response:
            if response.raise_for_status().status_code != httpx.codes.PARTIAL_CONTENT:
                done = file.truncate(0)
            for chunk in response.iter_bytes():
                done += file.write(chunk)
                if done > size:
                    return
                progress(done)
