"""Chooses the few memory slots that a batch reads, so that its cost does not grow with the memory."""

import torch
from torch import Tensor, nn

from claudette_lab.training.recipe import SamplerName


class MemorySampler(nn.Module):
    """Priority sampling. A slot's priority is the attention it last drew from unfair clauses."""

    FLOOR = 0.01  # so that every slot keeps a chance
    SHARPNESS = 0.7

    def __init__(self, name: SamplerName, slots: int, size: int) -> None:
        super().__init__()
        self.name = name
        self.size = min(size, slots)
        self.priority = nn.Buffer(torch.ones(slots))

    def draw(self) -> Tensor:
        return torch.multinomial((self.priority + self.FLOOR) ** self.SHARPNESS, self.size)

    @torch.no_grad()
    def update(self, drawn: Tensor, attention: Tensor, unfair: Tensor, gain: Tensor) -> None:
        """All but `drawn` are (batch, drawn). `gain` is how much lower the loss was with the memory."""
        if self.name == "uniform":
            return
        importance = attention * gain.clamp(max=3).exp() if self.name == "loss-gain" else attention
        seen = unfair.sum(0)
        self.priority[drawn] = torch.where(
            seen > 0, (importance * unfair).sum(0) / seen, self.priority[drawn]
        )
