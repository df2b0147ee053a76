"""What the trainer asks of a network, and how Claudette's own answers."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from memnet.network import MemoryNetwork
from memnet.slots import Slots
from memnet.training.recipe import Recipe


class Targets(NamedTuple):
    """Rows of a Dataset's arrays. Negative means unknown."""

    labels: Tensor
    links: Tensor
    clearly: Tensor


class Prediction(NamedTuple):
    categories: Tensor  # (batch, categories) probabilities
    slots: Tensor | None  # (batch, slots) probabilities, if there is a memory
    loss: Tensor | None = None  # given targets


class System(nn.Module):
    def forward(self, ids: Tensor, mask: Tensor, targets: Targets | None = None) -> Prediction:
        raise NotImplementedError


def known_loss(probabilities: Tensor, truth: Tensor) -> Tensor:
    """Binary cross-entropy over the known targets, summed within each clause."""
    losses = functional.binary_cross_entropy(
        probabilities.clamp(1e-7, 1 - 1e-6), truth.clamp(min=0), weight=(truth >= 0).float(), reduction="none"
    )
    return losses.sum(1)


class Claudette(System):
    def __init__(self, network: MemoryNetwork, slots: Slots, recipe: Recipe) -> None:
        super().__init__()
        self.network = network
        self.strong = recipe.supervision == "strong"
        self.membership = nn.Buffer(torch.from_numpy(slots.membership), persistent=False)
        self.clearly_unfair = nn.Buffer(torch.from_numpy(slots.clearly_unfair), persistent=False)

    def forward(self, ids: Tensor, mask: Tensor, targets: Targets | None = None) -> Prediction:
        recall = self.network(ids, mask)
        categories = self._best(recall.matches)
        if targets is None:
            return Prediction(categories, recall.matches)
        loss = known_loss(recall.topics.sigmoid(), targets.labels) + 0.5 * known_loss(
            categories, targets.labels
        )
        if self.strong:
            loss = loss + self._ground_loss(recall.grounds, targets)
        return Prediction(categories, recall.matches, loss.mean())

    def _best(self, by_slot: Tensor) -> Tensor:
        return (by_slot[:, None] * self.membership).amax(2)

    def _ground_loss(self, grounds: Tensor, targets: Targets) -> Tensor:
        each = known_loss(grounds.sigmoid(), targets.links)
        # The first rationale shown should be one of those linked.
        linked = targets.links.clamp(min=0)[:, None] * self.membership  # (batch, categories, slots)
        shares = grounds[:, None].masked_fill(~self.membership, -1e4).softmax(2)
        first = -((shares * linked).sum(2) + 1e-6).log() * (linked.amax(2) == 1)
        # A corpus with levels but no links still says whether some level-3 ground applies.
        has_both_levels = (self.membership & self.clearly_unfair).any(1)
        clearly = targets.clearly.masked_fill(~has_both_levels, -1)
        level = known_loss(self._best(grounds.sigmoid() * self.clearly_unfair), clearly)
        return 0.4 * each + 0.4 * first.sum(1) + 0.4 * level
