"""Runs an encoder: int8 ONNX Runtime on the CPU, half-precision torch on a GPU."""

import ctypes
import logging
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Protocol, TypeVar

import numpy as np

from memnet.encoders import ModelError
from memnet.model_file import ModelFile

T = TypeVar("T")
INSTALL_EXTRA = "pip install '.[torch]'"


class Engine(Protocol):
    name: str

    def map(self, read: Callable[[np.ndarray], T], sequences: Sequence[Sequence[int]]) -> list[T]:
        """What `read` makes of each sequence's (tokens, width) vectors, without the two markers."""


def open_engine(model: ModelFile, adapted: bool) -> Engine:
    """The trained encoder, or the frozen one under it. `CLAUDETTE_ENGINE` may insist on `onnx` or `torch`."""
    choice, adapter = os.environ.get("CLAUDETTE_ENGINE"), model.adapter if adapted else {}
    if choice == "torch" or not model.graph:
        if not find_spec("torch"):
            raise ModelError(f"This model or engine needs torch. In a clone, run: {INSTALL_EXTRA}")
        from memnet.engines.torch_engine import TorchEngine

        return TorchEngine(model.settings.encoder, adapter)
    if not choice and _has_cuda():
        from memnet.engines.torch_engine import TorchEngine

        try:
            return TorchEngine(model.settings.encoder, adapter)
        except RuntimeError as error:
            logging.getLogger(__name__).warning("The GPU failed a trial pass, so the CPU is used: %s", error)

    from memnet.engines.onnx_engine import OnnxEngine

    return OnnxEngine(model.graph["onnx"].tobytes(), model.settings.encoder, adapter)


def usable_cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("CLAUDETTE_THREADS") or available)


def adapted_weight(name: str, weight: np.ndarray, adapter: dict[str, np.ndarray]) -> np.ndarray:
    layer = name.removesuffix(".weight")
    if f"{layer}.up" not in adapter:
        return weight
    return weight + adapter[f"{layer}.up"].astype(np.float32) @ adapter[f"{layer}.down"].astype(np.float32)


@cache
def _has_cuda() -> bool:
    # Importing torch takes seconds, so first look for the driver that it would need.
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
        import torch
    except (OSError, ImportError):
        return False
    return torch.cuda.is_available()
