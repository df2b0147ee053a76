"""Runs a network: int8 ONNX Runtime on the CPU, half-precision torch on a GPU."""

import ctypes
import os
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal, Protocol

import numpy as np

from memnet.model_file import ModelFile

# "memory" gives each slot's match and attention; "sentence" gives the frozen encoder's vector.
Graph = Literal["memory", "sentence"]


class Engine(Protocol):
    name: str

    def run(self, sequences: Sequence[Sequence[int]]) -> list[Sequence[np.ndarray]]:
        """The graph's outputs for each sequence."""


def open_engine(model: ModelFile, graph: Graph, folder: Path) -> Engine:
    """`CLAUDETTE_ENGINE` may insist on `onnx` or `torch`."""
    choice = os.environ.get("CLAUDETTE_ENGINE") or ("torch" if _has_cuda() else "onnx")
    if choice == "torch":
        from memnet.engines.graphs import build_graph
        from memnet.engines.torch_engine import TorchEngine

        return TorchEngine(build_graph(model, graph))

    from memnet.engines.compiled import compiled_graph
    from memnet.engines.onnx_engine import OnnxEngine

    return OnnxEngine(compiled_graph(model, graph, folder))


@cache
def _has_cuda() -> bool:
    # Importing torch takes seconds, so first look for the driver that it would need.
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()
