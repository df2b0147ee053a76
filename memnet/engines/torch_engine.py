"""Batched torch: half precision on a GPU, and the unoptimised reference on a CPU."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from memnet.batching import by_length
from memnet.network import best_device, pad

BATCH_TOKENS = {"cuda": 65_536, "cpu": 1_024}


class TorchEngine:
    def __init__(self, graph: nn.Module) -> None:
        self.device = best_device()
        on_gpu = self.device.type == "cuda"
        self.graph = graph.to(self.device, torch.float16 if on_gpu else torch.float32)
        self.budget = BATCH_TOKENS[self.device.type]
        self.name = f"torch-{self.device.type}"

    @torch.inference_mode()
    def run(self, sequences: Sequence[Sequence[int]]) -> list[Sequence[np.ndarray]]:
        results: dict[int, Sequence[np.ndarray]] = {}
        while waiting := [row for row in range(len(sequences)) if row not in results]:
            for batch in by_length([sequences[row] for row in waiting], self.budget):
                rows = [waiting[position] for position in batch]
                try:
                    outputs = self.graph(*pad([sequences[row] for row in rows], self.device))
                except torch.OutOfMemoryError:
                    if len(rows) == 1:
                        raise
                    self.budget //= 2
                    break
                arrays = [output.cpu().float().numpy() for output in outputs]
                results.update(zip(rows, zip(*arrays, strict=True), strict=True))
        return [results[row] for row in range(len(sequences))]
