"""Where data and caches live."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """The data folder, which only its owner can enter because it holds contracts."""
    folder = Path(os.environ.get("CLAUDETTE_HOME") or user_data_path("claudette")).expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def corpora_folder() -> Path:
    return home() / "corpora"
