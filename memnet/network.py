"""The network: an encoder, and the attention that reads the rationale memory."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel
from transformers.utils import logging

from memnet.encoders import encoder_folder

logging.disable_progress_bar()
logging.set_verbosity_error()


class Recall(NamedTuple):
    topics: Tensor  # (batch, categories) logit that the clause is of this kind
    grounds: Tensor  # (batch, slots) logit that, if so, this is the ground
    matches: Tensor  # (batch, slots) probability of both
    attention: Tensor  # (batch, slots, tokens)


class KeyReader(nn.Module):
    """Each key looks over a clause's tokens and says how well what it found matches."""

    SCALE = 1 / 8

    def __init__(self, keys: Tensor) -> None:
        super().__init__()
        count, width = keys.shape
        self.keys = nn.Buffer(functional.normalize(keys, dim=-1))
        # Untrained, a key attends to and matches the tokens that resemble it.
        self.query = nn.Parameter(torch.eye(width) / self.SCALE)
        self.value = nn.Parameter(torch.eye(width) / self.SCALE)
        self.bias = nn.Parameter(torch.full((count,), -2.0))

    def forward(self, tokens: Tensor, visible: Tensor) -> tuple[Tensor, Tensor]:
        interest = tokens @ (self.keys @ self.query * self.SCALE).T  # (batch, tokens, keys)
        fit = tokens @ (self.keys @ self.value * self.SCALE).T
        attention = interest.masked_fill(~visible[..., None], -1e4).softmax(1)
        return (attention * fit).sum(1) + self.bias, attention.transpose(1, 2)


class MemoryNetwork(nn.Module):
    """Scores every rationale against a clause in one pass. It has no other output."""

    def __init__(self, encoder: nn.Module, keys: Tensor, slot_category: Tensor) -> None:
        """`keys` are the frozen encoder's vectors of the rationales' texts."""
        super().__init__()
        self.encoder = encoder
        self.slot_category = nn.Buffer(slot_category, persistent=False)
        # A key is what its category's rationales share, plus what sets this one apart.
        means = torch.stack([keys[slot_category == number].mean(0) for number in slot_category.unique()])
        self.topics = KeyReader(means - means.mean(0))
        self.grounds = KeyReader(keys - means[slot_category])

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Recall:
        tokens = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        # Keys may not attend to the two markers: evidence has to be words.
        position = torch.arange(ids.shape[1], device=ids.device)[None]
        length = ids.shape[1] if mask is None else mask.sum(1, keepdim=True)
        visible = (position > 0) & (position < length - 1)
        topics, topic_attention = self.topics(tokens, visible)
        grounds, ground_attention = self.grounds(tokens, visible)
        matches = topics.float().sigmoid()[:, self.slot_category] * grounds.float().sigmoid()
        attention = (topic_attention[:, self.slot_category] + ground_attention) / 2
        return Recall(topics, grounds, matches, attention)


class SentenceEncoder(nn.Module):
    """A clause as one unit vector, and the token vectors that it averages."""

    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        tokens = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        total = (tokens if mask is None else tokens * mask[..., None]).sum(1)
        return functional.normalize(total, dim=-1), tokens


def load_encoder(name: str, **options: Any) -> nn.Module:
    encoder = AutoModel.from_pretrained(encoder_folder(name), dtype=torch.float32, **options)
    encoder.pooler = None
    return encoder.eval().requires_grad_(False)


def add_adapter(encoder: nn.Module, rank: int) -> nn.Module:
    config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
    return inject_adapter_in_model(config, encoder)


def pad(sequences: Sequence[Sequence[int]], device: torch.device | str = "cpu") -> tuple[Tensor, Tensor]:
    ids = nn.utils.rnn.pad_sequence([torch.tensor(sequence) for sequence in sequences], batch_first=True)
    lengths = torch.tensor([len(sequence) for sequence in sequences])
    return ids.to(device), (torch.arange(ids.shape[1]) < lengths[:, None]).long().to(device)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
