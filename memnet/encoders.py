"""Finds a base encoder's files, on the model hub or in a folder that the user names."""

import os
from functools import cache
from pathlib import Path

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class ModelError(Exception):
    """A model or its encoder cannot be loaded. The message says what to do."""


@cache
def encoder_folder(name: str) -> Path:
    """`CLAUDETTE_ENCODERS` names a folder with one subfolder per encoder, for machines with no network."""
    if Path(name).is_dir():
        return Path(name)
    if root := os.environ.get("CLAUDETTE_ENCODERS"):
        folder = Path(root).expanduser() / name.rpartition("/")[2]
        if not (folder / "config.json").is_file():
            raise ModelError(f"CLAUDETTE_ENCODERS is set, but {folder} does not hold a copy of {name}.")
        return folder

    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(name, file) for file in ("config.json", "tokenizer.json", "model.safetensors")]
    except OSError as error:
        raise ModelError(
            f"The encoder {name} could not be downloaded ({error}). "
            "Connect to the network, or set CLAUDETTE_ENCODERS to a folder that holds it."
        ) from error
    return Path(paths[0]).parent
