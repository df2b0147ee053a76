"""The folder of compiled networks and tokenizers, filled on first use."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from memnet.encoders import ModelError, encoder_folder
from memnet.engines import Graph
from memnet.model_file import ModelFile

# Raise this when export.py would compile the same weights differently.
EXPORT_VERSION = 1


def _encoder_key(model: ModelFile) -> str:
    return "encoder-" + hashlib.sha256(model.settings.encoder.encode()).hexdigest()[:16]


def tokenizer_folder(model: ModelFile, folder: Path) -> Path:
    """A local copy, so that starting up never waits for the model hub."""
    target = folder / _encoder_key(model)
    if not (target / "tokenizer.json").exists():
        target.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            copy = shutil.copy(encoder_folder(model.settings.encoder) / "tokenizer.json", scratch)
            Path(copy).replace(target / "tokenizer.json")
    return target


def compiled_graph(model: ModelFile, graph: Graph, folder: Path) -> Path:
    key = model.network_id if graph == "memory" else _encoder_key(model)
    target = folder / f"{key}-{EXPORT_VERSION}.onnx"
    if target.exists():
        return target
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")), TemporaryDirectory(dir=folder) as scratch:
        if not target.exists():
            print(f"Compiling {model.id} for this CPU. This happens once.", file=sys.stderr, flush=True)
            source, result = Path(scratch, "model.safetensors"), Path(scratch, "graph.onnx")
            source.write_bytes(model.to_bytes())
            # In a process of its own, so that torch's gigabyte is given back.
            command = [sys.executable, "-P", "-m", "memnet.engines.export", str(source), graph, str(result)]
            export = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
            if export.returncode:
                raise ModelError(f"The model could not be compiled: {export.stderr[-2000:]}")
            result.replace(target)
    return target
