"""int8 ONNX Runtime, one clause a call and one call a core.

Dynamic int8 takes its scale from the whole input, so in a batch a clause's score would depend on its
neighbours. Alone it depends on nothing else, nothing is padded, and no core waits for another.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime


def usable_cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("CLAUDETTE_THREADS") or available)


class OnnxEngine:
    name = "onnx-int8"

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would plan and keep a layout for every length
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            path,
            options,
            providers=["CPUExecutionProvider"],
            # This one fusion runs four times slower than the two operators it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def run(self, sequences: Sequence[Sequence[int]]) -> list[Sequence[np.ndarray]]:
        with ThreadPoolExecutor(usable_cores()) as pool:
            return list(pool.map(self._run_one, sequences))

    def _run_one(self, sequence: Sequence[int]) -> Sequence[np.ndarray]:
        return [output[0] for output in self._session.run(None, {"ids": np.array([sequence], np.int64)})]
