"""The published systems and the baselines, for comparison. None of them is shipped."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from claudette_lab.training.recipe import Recipe, SamplerName
from claudette_lab.training.system import Prediction, System, Targets, known_loss
from memnet.network import mean_vectors, pad
from memnet.slots import Slots

WIDTH = 128
MARGIN = 0.3
MARGIN_WEIGHT = 3  # with much less, the classifier drives all attention to zero before the links can act


class TransformerEncoder(nn.Module):
    def __init__(self, encoder: nn.Module, width: int) -> None:
        super().__init__()
        self.encoder, self.width = encoder, width

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return mean_vectors(self.encoder, ids, mask)


class WordEncoder(nn.Module):
    """No transformer: its frozen word embeddings, then a CNN, an LSTM or, for MANN, their mean."""

    width = 2 * WIDTH

    def __init__(self, embeddings: Tensor, kind: str) -> None:
        super().__init__()
        size = embeddings.shape[1]
        self.kind = kind
        self.embed = nn.Sequential(
            nn.Embedding.from_pretrained(embeddings), nn.LayerNorm(size), nn.Dropout(0.2)
        )
        self.layer: nn.Module
        if kind == "cnn":
            self.layer = nn.Conv1d(size, self.width, 3, padding=1)
        elif kind == "lstm":
            self.layer = nn.LSTM(size, WIDTH, batch_first=True, bidirectional=True)
        else:
            self.layer = nn.Linear(size, self.width)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        words = self.embed(ids) * mask[..., None]
        if self.kind == "mann":
            return (self.layer(words).relu() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        states = self.layer(words)[0] if self.kind == "lstm" else self.layer(words.mT).mT.relu()
        return states.masked_fill(mask[..., None] == 0, -1).amax(1)


class Classifier(System):
    """No memory."""

    def __init__(self, text: TransformerEncoder | WordEncoder, slots: Slots) -> None:
        super().__init__()
        self.text = text
        self.output = nn.Linear(text.width, len(slots.categories))
        nn.init.constant_(self.output.bias, -2)

    def forward(self, ids: Tensor, mask: Tensor, targets: Targets | None = None) -> Prediction:
        logits = self.output(self.text(ids, mask))
        loss = known_loss(logits, targets.labels).mean() if targets else None
        return Prediction(logits.sigmoid(), None, loss)


class MemorySampler(nn.Module):
    """Draws a batch's few slots, by the attention that each last drew from unfair clauses."""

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


class MemoryClassifier(Classifier):
    """MemBERT over a transformer, MANN over word embeddings.

    An MLP scores each pair of clause and slot, and the classifier reads the clause beside the sum of the
    slots weighted by sigmoid attention. As published, the memory is encoded again for every batch. Unlike
    the published systems, the categories share one encoder.
    """

    def __init__(
        self,
        text: TransformerEncoder | WordEncoder,
        slots: Slots,
        memory: Sequence[Sequence[int]],
        recipe: Recipe,
    ) -> None:
        super().__init__(text, slots)
        self.memory = memory
        self.strong = recipe.supervision == "strong"
        self.slot_category = nn.Buffer(torch.from_numpy(slots.category))
        self.sampler = (
            MemorySampler(recipe.sampler, len(memory), recipe.sampled_slots) if recipe.sampler else None
        )
        self.lookup = nn.Sequential(nn.Linear(2 * text.width, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
        self.summary_weights = nn.Parameter(torch.zeros(len(slots.categories), text.width))

    def forward(self, ids: Tensor, mask: Tensor, targets: Targets | None = None) -> Prediction:
        drawn = self.sampler.draw() if self.sampler else torch.arange(len(self.memory), device=ids.device)
        category = self.slot_category[drawn]
        clauses = self.text(ids, mask)  # (batch, width)
        slots = self.text(*pad([self.memory[slot] for slot in drawn], ids.device))  # (drawn, width)
        pairs = torch.cat(torch.broadcast_tensors(clauses[:, None], slots[None]), dim=2)
        attention = self.lookup(pairs)[..., 0].sigmoid()  # (batch, drawn)
        # A linear layer over [clause; summary] is one over the clause plus one over the summary.
        alone = self.output(clauses)
        from_memory = attention * (slots * self.summary_weights[category]).sum(1)
        logits = alone.index_add(1, category, from_memory)
        everywhere = attention.new_zeros(len(ids), len(self.memory)).index_copy(1, drawn, attention)
        if targets is None:
            return Prediction(logits.sigmoid(), everywhere)

        loss = known_loss(logits, targets.labels).mean()
        if self.strong:
            loss = loss + MARGIN_WEIGHT * _max_margin(attention, targets.links[:, drawn], category)
        if self.sampler:
            gain = functional.logsigmoid(logits) - functional.logsigmoid(alone)
            self.sampler.update(drawn, attention, targets.labels[:, category] >= 0.5, gain[:, category])
        return Prediction(logits.sigmoid(), everywhere, loss)


def _max_margin(attention: Tensor, links: Tensor, category: Tensor) -> Tensor:
    """Each linked slot should draw MARGIN more attention than each unlinked one of its category."""
    pairs = (links == 1)[:, :, None] & (links == 0)[:, None] & (category[:, None] == category)
    shortfall = (MARGIN - attention[:, :, None] + attention[:, None]).relu() * pairs
    counts = pairs.sum((1, 2))
    return (shortfall.sum((1, 2)) / counts.clamp(min=1)).sum() / (counts > 0).sum().clamp(min=1)
