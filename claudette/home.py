"""Where data and caches live, and how a file is put in its place."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from platformdirs import user_data_path


def home() -> Path:
    """The data folder, which only its owner can enter because it holds contracts."""
    folder = Path(os.environ.get("CLAUDETTE_HOME") or user_data_path("claudette")).expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def corpora_folder() -> Path:
    return home() / "corpora"


@contextmanager
def whole_file(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """What is written gets this name only once it is whole, and on the disk."""
    draft = path.with_name(f".{uuid4().hex}.unfinished")
    try:
        draft.touch(mode, exist_ok=False)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
