"""Trains any system from a recipe and examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn

from memnet.batching import by_length
from memnet.calibration import Calibration
from memnet.corpora import Example
from memnet.encoders import encoder_folder
from memnet.network import MemoryNetwork, SentenceEncoder, add_adapter, best_device, load_encoder, pad
from memnet.slots import Slots
from memnet.trained_slots import slot_scores
from memnet.training import research
from memnet.training.dataset import Dataset, company_of, encode, learn_ordinary_words, masked, merge_repeats
from memnet.training.linear import fit_calibration, fit_word_model, held_out_margins
from memnet.training.loop import Progress, fit, plan_batches
from memnet.training.recipe import Recipe
from memnet.training.rule_loss import rule_penalty
from memnet.training.system import Claudette, System
from memnet.windows import load_tokenizer
from memnet.word_model import WordModel


class Scores(NamedTuple):
    categories: np.ndarray  # (examples, categories), calibrated
    slots: np.ndarray  # (examples, slots); zero for a system with no memory


@dataclass
class Trained:
    recipe: Recipe
    slots: Slots
    tokenizer: Tokenizer
    ordinary_words: frozenset[str]
    data: Dataset
    hardness: np.ndarray
    words: WordModel
    system: System | None

    def prepare(self, examples: Sequence[Example]) -> Dataset:
        return encode(masked(examples, self.ordinary_words), self.tokenizer, self.slots)

    def calibrate(self, validation: Sequence[Example]) -> Calibration:
        data = self.prepare(validation)
        raw, margins = self._raw(data)
        return fit_calibration(raw.categories, margins, data.labels)

    def score(self, data: Dataset, calibration: Calibration) -> Scores:
        raw, margins = self._raw(data)
        ours = self.recipe.system == "claudette"
        slots = slot_scores(raw.slots, margins, self.slots, calibration) if ours else raw.slots
        return Scores(calibration.scores(raw.categories, margins), slots)

    @torch.inference_mode()
    def _raw(self, data: Dataset) -> tuple[Scores, np.ndarray]:
        raw = Scores(np.full_like(data.labels, 0.5), np.zeros_like(data.links))
        if self.system:
            for rows in by_length(data.tokens, 2048):
                prediction = self.system(*pad([data.tokens[row] for row in rows], best_device()))
                raw.categories[rows] = prediction.categories.cpu().numpy()
                raw.slots[rows] = 0 if prediction.slots is None else prediction.slots.cpu().numpy()
        uses_words = self.recipe.system == "svm" or (
            self.recipe.system == "claudette" and self.recipe.word_features
        )
        return raw, self.words.margins(data.tokens) * uses_words


def _trainable(encoder: nn.Module, rank: int) -> nn.Module:
    """Adds the adapter, and computes in bfloat16 where the hardware has it."""
    on_gpu = best_device().type == "cuda"
    native = (
        torch.cuda.is_bf16_supported(False) if on_gpu else torch.cpu.get_capabilities().get("avx512_bf16")
    )
    encoder = add_adapter(encoder, rank)
    encoder.forward = torch.autocast(best_device().type, torch.bfloat16, bool(native))(encoder.forward)
    return encoder


def build_system(recipe: Recipe, slots: Slots, tokenizer: Tokenizer) -> System:
    torch.manual_seed(recipe.seed)
    encoder = load_encoder(
        recipe.encoder,
        hidden_dropout_prob=recipe.dropout,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager",  # on clauses this short, the fused kernel's backward pass is slower
    )
    memory = [tokenizer.encode(rationale.text).ids for rationale in slots.rationales]
    if recipe.system == "claudette":
        with torch.no_grad():
            keys = SentenceEncoder(encoder)(*pad(memory))[0]
        network = MemoryNetwork(_trainable(encoder, recipe.rank), keys, torch.from_numpy(slots.category))
        return Claudette(network, slots, recipe)
    embeddings = encoder.get_parameter("embeddings.word_embeddings.weight")
    text = (
        research.TransformerText(_trainable(encoder, recipe.rank), embeddings.shape[1])
        if recipe.system in ("membert", "transformer")
        else research.WordText(embeddings, recipe.system)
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
) -> Trained:
    tokenizer = load_tokenizer(encoder_folder(recipe.encoder))
    ordinary = learn_ordinary_words(examples)
    data = encode(merge_repeats(masked(examples, ordinary)), tokenizer, slots)
    hardness = held_out_margins(data.tokens, data.unfair * 1.0, [company_of(e) for e in data.examples])
    # The experts' level-1 clauses are the fair twins of unfair ones, and too few to leave to chance.
    hardness[[1 in example.levels.values() for example in data.examples]] = np.inf
    words = fit_word_model(data.tokens, data.labels)
    system = None if recipe.system == "svm" else build_system(recipe, slots, tokenizer).to(best_device())
    if system:
        penalty = (
            rule_penalty(data.examples, slots.categories, recipe.rule_weight) if recipe.rule_weight else None
        )
        fit(system, data, plan_batches(data, hardness, recipe), recipe, progress, penalty, checkpoint)
    return Trained(recipe, slots, tokenizer, ordinary, data, hardness, words, system)
