"""int8 ONNX Runtime, with a small batch on each core.

A model's graph has no weights. They are made as it loads, from the base encoder and the adapter, so nothing
compiled is kept that could go stale or be damaged.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, groupby
from pathlib import Path

import numpy as np
import onnxruntime
from threadpoolctl import ThreadpoolController

from memnet.encoders import encoder_folder
from memnet.engines import T, adapted_weight, usable_cores

# The variable in memnet/__init__.py comes too late for a program that had already imported it.
onnxruntime.disable_telemetry_events()

WORD_VECTORS = "embeddings.word_embeddings.weight"
BATCH_TOKENS = 256  # more no longer fit a core's cache
LARGEST_WEIGHT = 63  # 7 bits, because AVX2 saturates on 8


def mapped_weights(path: Path) -> dict[str, np.ndarray]:
    """Mapped and not read, since a contract touches little of a vocabulary that may take 384 MB."""
    data = np.memmap(path, np.uint8, "r").view(np.ndarray)
    start = 8 + int(data[:8].view("<u8")[0])
    return {
        name: data[start:][slice(*entry["data_offsets"])].view("<f4").reshape(entry["shape"])
        for name, entry in json.loads(data[8:start].tobytes()).items()
        if entry.get("dtype") == "F32"
    }


def _current_name(name: str) -> str:
    """BERT-base's own file has the names of 2018."""
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")


def is_quantised(name: str, shape: Sequence[int]) -> bool:
    return len(shape) == 2 and name.startswith("encoder.layer.")


class OnnxEngine:
    name = "onnx-int8"

    def __init__(self, graph: bytes, encoder: str, adapter: dict[str, np.ndarray]) -> None:
        base = mapped_weights(encoder_folder(encoder) / "model.safetensors")
        base = {_current_name(name): weight for name, weight in base.items()}
        self._word_vectors = base.pop(WORD_VECTORS)
        weights = {}
        for name, weight in base.items():
            if is_quantised(name, weight.shape):
                merged = adapted_weight(name, weight, adapter)
                scale = np.abs(merged).max(1) / LARGEST_WEIGHT + np.float32(1e-12)
                weights[name] = np.ascontiguousarray(np.rint(merged / scale[:, None]).astype(np.int8).T)
                weights[f"{name}.scale"] = scale
            elif name.encode() in graph:
                weights[name] = np.array(weight)
        self._weights = [onnxruntime.OrtValue.ortvalue_from_numpy(weight) for weight in weights.values()]
        options = onnxruntime.SessionOptions()
        options.add_external_initializers(list(weights), self._weights)
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would plan and keep a layout for every length
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            graph,
            options,
            providers=["CPUExecutionProvider"],
            # This one fusion runs four times slower than the two operators it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        self._libraries = ThreadpoolController()

    def map(self, read: Callable[[np.ndarray], T], sequences: Sequence[Sequence[int]]) -> list[T]:
        def run(rows: list[int]) -> list[tuple[int, T]]:
            ids = np.array([sequences[row] for row in rows])
            inputs = {"words": self._word_vectors[ids], "positions": np.arange(ids.shape[1])[None]}
            (vectors,) = self._session.run(None, inputs)
            return [(row, read(own[1:-1])) for row, own in zip(rows, vectors, strict=True)]

        # Every core is busy with a batch, so numpy must not start threads of its own.
        with self._libraries.limit(limits=1, user_api="blas"), ThreadPoolExecutor(usable_cores()) as pool:
            results = dict(chain.from_iterable(pool.map(run, _batches(sequences))))
        return [results[row] for row in range(len(sequences))]


def _batches(sequences: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Each of one length, so that nothing is padded. The longest go first, and the cores end together."""
    longest_first = sorted(range(len(sequences)), key=lambda row: -len(sequences[row]))
    for length, members in groupby(longest_first, lambda row: len(sequences[row])):
        rows, size = list(members), max(1, BATCH_TOKENS // length)
        yield from (rows[start : start + size] for start in range(0, len(rows), size))
