"""Batched torch: half precision on a GPU, and the unoptimised reference on a CPU."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from memnet.engines import T, adapted_weight
from memnet.network import best_device, load_encoder, pad
from memnet.windows import by_length

BATCH_TOKENS = {"cuda": 65_536, "cpu": 1_024}


class TorchEngine:
    def __init__(self, encoder: str, adapter: dict[str, np.ndarray]) -> None:
        """Raises RuntimeError if a trial pass fails, as on a GPU that this torch does not support."""
        self.device = best_device()
        self.name = f"torch-{self.device.type}"
        self.budget = BATCH_TOKENS[self.device.type]
        self.encoder = load_encoder(encoder)
        for name, weight in self.encoder.named_parameters():
            weight.data = torch.from_numpy(adapted_weight(name, weight.numpy(), adapter))
        self.encoder.to(self.device, torch.float16 if self.device.type == "cuda" else torch.float32)
        if not np.isfinite(self.map(np.sum, [range(10, 18)])).all():
            raise RuntimeError("its result is not a number")

    @torch.inference_mode()
    def map(self, read: Callable[[np.ndarray], T], sequences: Sequence[Sequence[int]]) -> list[T]:
        results: dict[int, T] = {}
        while waiting := [row for row in range(len(sequences)) if row not in results]:
            for batch in by_length([sequences[row] for row in waiting], self.budget):
                rows = [waiting[position] for position in batch]
                try:
                    ids, mask = pad([sequences[row] for row in rows], self.device)
                    vectors = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
                except torch.OutOfMemoryError:
                    if len(rows) == 1:
                        raise
                    self.budget //= 2
                    break
                for row, own in zip(rows, vectors.cpu().float().numpy(), strict=True):
                    results[row] = read(own[1 : len(sequences[row]) - 1])
        return [results[row] for row in range(len(sequences))]
