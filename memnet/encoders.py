"""Finds a base encoder's files, on the model hub or in a folder that the user names."""

import os
from functools import cache
from pathlib import Path

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")

_downloads: dict[str, tuple[int, int]] = {}


class ModelError(Exception):
    """A model or its encoder cannot be loaded. The message says what to do."""


class EncoderError(ModelError):
    """A base encoder is missing or damaged, and could not be fetched."""


@cache
def encoder_folder(name: str) -> Path:
    """`CLAUDETTE_ENCODERS` names a folder with one subfolder per encoder, for machines with no network."""
    if Path(name).is_dir():
        return Path(name)
    if root := os.environ.get("CLAUDETTE_ENCODERS"):
        folder = Path(root).expanduser() / name.rpartition("/")[2]
        if not (folder / "config.json").is_file():
            raise EncoderError(f"CLAUDETTE_ENCODERS is set, but {folder} does not hold a copy of {name}.")
        return folder

    return _download(name)


def downloading() -> tuple[int, int] | None:
    """Bytes done and in all, while this process downloads an encoder. Any thread may ask."""
    return next(iter(_downloads.copy().values()), None)


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Bar(tqdm):
        def update(self, n: float | None = 1) -> bool | None:
            _downloads[name] = int(self.n + (n or 0)), int(self.total or 0)
            return super().update(n)

    try:
        paths = [hf_hub_download(name, file, tqdm_class=Bar) for file in _FILES]
    except OSError as error:
        raise EncoderError(
            f"The encoder {name} could not be downloaded ({error}). "
            "Connect to the network, or set CLAUDETTE_ENCODERS to a folder that holds it."
        ) from error
    finally:
        _downloads.pop(name, None)
    return Path(paths[0]).parent
