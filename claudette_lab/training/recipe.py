"""Every choice that a training run makes."""

from dataclasses import dataclass, field
from typing import Literal

from memnet.encoders import ENGLISH

SystemName = Literal["claudette", "membert", "mann", "transformer", "cnn", "lstm", "svm"]
Supervision = Literal["strong", "weak"]
SamplerName = Literal["uniform", "attention", "loss-gain"]


@dataclass(frozen=True)
class Recipe:
    system: SystemName = "claudette"
    encoder: str = ENGLISH
    supervision: Supervision = "strong"
    sampler: SamplerName | None = None
    sampled_slots: int = 16
    epochs: int = 4
    selectivity: float = 2.5  # a plainly harmless clause is in an epoch with the chance exp(-selectivity)
    shares: dict[str, float] = field(default_factory=dict)  # "corpus/language" -> how often, if not once
    batch_size: int = 16
    learning_rate: float = 1e-3
    rank: int = 16
    word_dropout: float = 0.05
    rule_weight: float = 0.0
    seed: int = 0
