"""What the trainer asks of a network, and how Claudette's own answers."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from claudette_lab.training.recipe import Recipe
from memnet.model_file import ModelFile
from memnet.network import MemoryNetwork
from memnet.slots import Slots
from rationales import GROUNDS


class Targets(NamedTuple):
    """Rows of a Dataset's arrays. Negative means unknown."""

    labels: Tensor
    links: Tensor
    clearly: Tensor
    cues: Tensor


class Prediction(NamedTuple):
    categories: Tensor  # (batch, categories) probabilities
    slots: Tensor | None  # (batch, grounds) probabilities, if there is a memory
    loss: Tensor | None = None  # given targets


class System(nn.Module):
    def forward(self, ids: Tensor, mask: Tensor, targets: Targets | None = None) -> Prediction:
        raise NotImplementedError


def known_loss(logits: Tensor, truth: Tensor, unfair_weight: float = 1) -> Tensor:
    """Binary cross-entropy over the known targets, summed within each clause."""
    weights = (truth >= 0) * (1 + (unfair_weight - 1) * truth)
    return functional.binary_cross_entropy_with_logits(
        logits, truth.clamp(min=0), weights, reduction="none"
    ).sum(1)


class Claudette(System):
    def __init__(self, network: MemoryNetwork, slots: Slots, recipe: Recipe) -> None:
        super().__init__()
        self.network, self.slots = network, slots
        self.strong = recipe.supervision == "strong"
        self.membership = nn.Buffer(torch.from_numpy(slots.membership), persistent=False)
        level_3 = torch.tensor([GROUNDS[ground].level == 3 for ground in slots.ids])
        self.clearly_unfair = nn.Buffer(self.membership & level_3, persistent=False)

    @torch.no_grad()
    def start_from(self, model: ModelFile) -> None:
        """Takes a finished model's adapter, and the keys that it has. A new category's stay as they are."""
        for name, array in model.adapter.items():
            self.network.encoder.get_parameter(name).copy_(torch.tensor(array))
        for name, keys in self.network.named_parameters(recurse=False):
            for slot, key in zip(model.slots.names, model.keys[name], strict=True):
                if slot in self.slots.names:
                    keys[self.slots.names.index(slot)] = torch.tensor(key) / self.network.SCALE

    def forward(self, ids: Tensor, mask: Tensor, targets: Targets | None = None) -> Prediction:
        logits, slots = self.network(ids, mask), self.slots
        categories, grounds = logits[:, slots.of_categories], logits[:, slots.of_grounds]
        prediction = Prediction(
            categories.sigmoid(), categories.sigmoid()[:, slots.category] * grounds.sigmoid()
        )
        if targets is None:
            return prediction
        # Each key sees a hundred clauses that it must pass for one that it must match.
        cues = logits[:, slots.of_cues]
        loss = known_loss(categories, targets.labels, 2) + 0.8 * known_loss(cues, targets.cues, 3)
        if self.strong:
            loss = loss + 0.5 * self._ground_loss(grounds, targets)
        return prediction._replace(loss=loss.mean())

    def _ground_loss(self, grounds: Tensor, targets: Targets) -> Tensor:
        each = known_loss(grounds, targets.links, 2)
        # The first rationale shown should be the most telling of those that are true.
        linked = targets.links.clamp(min=0)[:, None] * self.membership  # (batch, categories, grounds)
        most = linked.amax(2, keepdim=True)
        shares = grounds[:, None].masked_fill(~self.membership, -1e4).softmax(2)
        first = -((shares * (linked == most)).sum(2) + 1e-6).log() * (most[..., 0] > 0)
        # A corpus with levels but no links still says whether some level-3 ground applies.
        clearly = targets.clearly.masked_fill(~self.clearly_unfair.any(1) | (most[..., 0] > 0), -1)
        level = known_loss(grounds[:, None].masked_fill(~self.clearly_unfair, -20).amax(2), clearly)
        return each + 0.5 * first.sum(1) + level
