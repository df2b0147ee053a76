"""Trains any system from a recipe and examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from claudette_lab.corpora import Example
from claudette_lab.training import research
from claudette_lab.training.dataset import Dataset, company_of, encode, merge_repeats
from claudette_lab.training.linear import fit_word_model, held_out_margins
from claudette_lab.training.loop import fit, plan_batches
from claudette_lab.training.recipe import Recipe
from claudette_lab.training.rule_loss import rule_penalty
from claudette_lab.training.system import Claudette, System
from memnet.encoders import encoder_folder
from memnet.model_file import ModelFile
from memnet.network import MemoryNetwork, add_adapter, best_device, load_encoder, mean_vectors, pad
from memnet.slots import Slots, logit
from memnet.tuning import Progress
from memnet.windows import by_length, load_tokenizer
from rationales import GROUNDS

EXAMPLES_A_KEY = 12


class Scores(NamedTuple):
    categories: np.ndarray  # (examples, categories) logits, not yet calibrated
    slots: np.ndarray  # (examples, grounds); zero for a system with no memory


@dataclass
class Trained:
    slots: Slots
    tokenizer: Tokenizer
    data: Dataset
    system: System | None  # None for the SVM

    def prepare(self, examples: Sequence[Example]) -> Dataset:
        return encode(examples, self.tokenizer, self.slots)

    @torch.inference_mode()
    def score(self, data: Dataset) -> Scores:
        scores = Scores(np.zeros_like(data.labels), np.zeros_like(data.links))
        if not self.system:
            return scores._replace(
                categories=fit_word_model(self.data.tokens, self.data.labels).margins(data.tokens)
            )
        for rows in by_length(data.tokens, 1024):
            prediction = self.system(*pad([data.tokens[row] for row in rows], best_device()))
            scores.categories[rows] = logit(prediction.categories.cpu().numpy())
            scores.slots[rows] = 0 if prediction.slots is None else prediction.slots.cpu().numpy()
        return scores


def _encoder(recipe: Recipe) -> nn.Module:
    """In bfloat16 where the hardware has it. What is trained stays in full precision."""
    on_gpu = best_device().type == "cuda"
    native = (
        torch.cuda.is_bf16_supported(False) if on_gpu else torch.cpu.get_capabilities().get("avx512_bf16")
    )
    encoder = load_encoder(
        recipe.encoder,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager",  # on clauses this short, the fused kernel's backward pass is slower
    )
    return encoder.to(torch.bfloat16 if native else torch.float32)


@torch.no_grad()
def _first_keys(
    encoder: nn.Module, data: Dataset, slots: Slots, texts: list[list[int]]
) -> tuple[Tensor, Tensor]:
    """A key starts as what sets its text and examples apart from the other clauses that it is asked about."""
    truth = np.hstack([data.labels, data.links, data.cues])
    random = np.random.default_rng(0)
    drawn = [random.permutation(np.flatnonzero(column >= 0.5))[:EXAMPLES_A_KEY] for column in truth.T]
    rows = np.unique(np.concatenate([*drawn, random.integers(len(truth), size=200)]))
    tokens = [*texts, *(data.tokens[row] for row in rows)]
    vectors = torch.empty(len(tokens), encoder.config.hidden_size)  # type: ignore[arg-type, union-attr]
    for batch in by_length(tokens, 1024):
        vectors[batch] = mean_vectors(encoder, *pad([tokens[row] for row in batch]))
    of_texts, of_examples = vectors.split([len(texts), len(rows)])
    known, true = torch.from_numpy(truth[rows].T >= 0).float(), torch.from_numpy(truth[rows].T >= 0.5).float()
    sums, counts = true @ of_examples, true.sum(1, keepdim=True)
    sums[slots.of_grounds] += of_texts
    counts[slots.of_grounds] += 1
    others = (known @ of_examples + of_examples.mean(0)) / (known.sum(1, keepdim=True) + 1)
    keys = nn.functional.normalize(sums / counts.clamp(min=1) - others, dim=1)
    prior = torch.from_numpy(logit(((truth >= 0.5).sum(0) + 0.5) / ((truth >= 0).sum(0) + 5))).float()
    return keys, prior - (keys * others).sum(1)


def build_system(recipe: Recipe, data: Dataset, slots: Slots, tokenizer: Tokenizer) -> System:
    torch.manual_seed(recipe.seed)
    encoder = _encoder(recipe)
    # The copies that pad a memory have their ground's id and a suffix.
    memory = [tokenizer.encode(GROUNDS[ground.partition("/")[0]].text.lower()).ids for ground in slots.ids]
    if recipe.system == "claudette":
        keys, bias = _first_keys(encoder, data, slots, memory)
        return Claudette(MemoryNetwork(add_adapter(encoder, recipe.rank), keys, bias), slots, recipe)
    embeddings = encoder.get_parameter("embeddings.word_embeddings.weight").float()
    text = (
        research.TransformerEncoder(add_adapter(encoder, recipe.rank), embeddings.shape[1])
        if recipe.system in ("membert", "transformer")
        else research.WordEncoder(embeddings, recipe.system)
    )
    if recipe.system in ("membert", "mann"):
        return research.MemoryClassifier(text, slots, memory, recipe)
    return research.Classifier(text, slots)


def train(
    recipe: Recipe,
    examples: Sequence[Example],
    slots: Slots,
    progress: Progress,
    checkpoint: Path | None = None,
    start: ModelFile | None = None,
) -> Trained:
    tokenizer = load_tokenizer(encoder_folder(recipe.encoder))
    data = encode(merge_repeats(examples), tokenizer, slots)
    if recipe.system == "svm":
        return Trained(slots, tokenizer, data, None)
    system = build_system(recipe, data, slots, tokenizer).to(best_device())
    if start and isinstance(system, Claudette):
        system.start_from(start)
    margins = held_out_margins(data.tokens, data.telling * 1.0, [company_of(e) for e in data.examples])
    penalty = (
        rule_penalty(data.examples, slots.categories, recipe.rule_weight) if recipe.rule_weight else None
    )
    fit(system, data, plan_batches(data, margins, recipe), recipe, progress, penalty, checkpoint)
    return Trained(slots, tokenizer, data, system)
