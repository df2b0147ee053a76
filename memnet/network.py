"""The network: an encoder with a low-rank adapter, and the keys that read its tokens."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel
from transformers.utils import logging

from memnet.encoders import encoder_folder
from memnet.slots import attend

logging.disable_progress_bar()
logging.set_verbosity_error()


class Adapted(nn.Module):
    """A frozen linear layer plus LoRA: its weight becomes `weight + up @ down`."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        narrow = rows @ self.down.to(rows.dtype).T
        return torch.addmm(self.frozen(rows), narrow, self.up.to(rows.dtype).T).unflatten(
            0, inputs.shape[:-1]
        )


class MemoryNetwork(nn.Module):
    """Gives each key's logit for a clause, in one pass. It has no other output."""

    SCALE = 4  # the keys learn this much faster than the adapter

    def __init__(self, encoder: nn.Module, keys: Tensor, bias: Tensor) -> None:
        """Untrained, a key attends to and matches the tokens that resemble it."""
        super().__init__()
        self.encoder = encoder
        self.queries = nn.Parameter(0.5 * functional.normalize(keys, dim=-1) / self.SCALE)
        self.values = nn.Parameter(functional.normalize(keys, dim=-1) / self.SCALE)
        self.bias = nn.Parameter(bias / self.SCALE)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        tokens = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        # Keys may not attend to the two markers: evidence has to be words.
        position = torch.arange(ids.shape[1], device=ids.device)
        hidden = (position == 0) | (position >= mask.sum(1, keepdim=True) - 1)

        def softmax(interest: Tensor) -> Tensor:
            return interest.masked_fill(hidden[..., None], -1e4).softmax(1)

        logits, _ = attend(tokens, self.SCALE * self.queries, self.SCALE * self.values, softmax)
        return logits + self.SCALE * self.bias  # (batch, keys)

    def arrays(self) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        """The adapter and the keys, as a model file holds them."""
        trained = ((name, p) for name, p in self.encoder.named_parameters() if p.requires_grad)
        keys = ((name, self.SCALE * p) for name, p in self.named_parameters(recurse=False))
        adapter = {name: weight.detach().half().cpu().numpy() for name, weight in trained}
        return adapter, {name: weight.detach().cpu().numpy() for name, weight in keys}


def load_encoder(name: str, **options: Any) -> nn.Module:
    encoder = AutoModel.from_pretrained(encoder_folder(name), dtype=torch.float32, **options)
    encoder.pooler = None
    return encoder.eval().requires_grad_(False)


def add_adapter(encoder: nn.Module, rank: int) -> nn.Module:
    for name, layer in list(encoder.named_modules()):
        if isinstance(layer, nn.Linear):
            encoder.set_submodule(name, Adapted(layer, rank))
    return encoder


def mean_vectors(encoder: nn.Module, ids: Tensor, mask: Tensor) -> Tensor:
    tokens = encoder(input_ids=ids, attention_mask=mask).last_hidden_state.float()
    return (tokens * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def pad(sequences: Sequence[Sequence[int]], device: torch.device | str = "cpu") -> tuple[Tensor, Tensor]:
    ids = nn.utils.rnn.pad_sequence([torch.tensor(sequence) for sequence in sequences], batch_first=True)
    lengths = torch.tensor([len(sequence) for sequence in sequences])
    return ids.to(device), (torch.arange(ids.shape[1]) < lengths[:, None]).long().to(device)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
