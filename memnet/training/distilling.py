"""Learns from the model's own opinion of unlabelled contracts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from memnet.corpora import Example
from memnet.model_file import ModelFile
from memnet.runtime import Runtime
from memnet.slots import Slots
from memnet.trained_slots import slot_scores
from memnet.training.dataset import Dataset, company_of
from memnet.training.linear import fit_word_model, held_out_margins
from memnet.training.loop import Progress
from memnet.word_model import WordModel

HOPELESS_MARGIN = -0.97  # under this in every category, a clause is taken as fair unread
PSEUDO_PER_CATEGORY = 600
PSEUDO_DOUBTFUL = 6_000
WORTH_READING = 0.15
FIRST_STAGE_RECALL = 0.98


def read_with(runtime: Runtime, tokens: Sequence[list[int]], progress: Progress) -> np.ndarray:
    """The network's raw matches, (clauses, slots)."""
    matches = []
    for start in range(0, len(tokens), 500):
        matches += [output[0] for output in runtime.memory_engine.run(tokens[start : start + 500])]
        progress(len(matches) / len(tokens))
    return np.array(matches)


def opinions_of(runtime: Runtime, tokens: Sequence[list[int]], progress: Progress) -> np.ndarray:
    """Calibrated scores, (clauses, slots)."""
    margins = runtime.model.words.margins(tokens)
    rows = np.flatnonzero(margins.max(1) > HOPELESS_MARGIN)
    matches = read_with(runtime, [tokens[row] for row in rows.tolist()], progress)
    scores = np.zeros((len(tokens), len(runtime.slots.ids)), np.float32)
    scores[rows] = slot_scores(matches, margins[rows], runtime.slots, runtime.model.settings.calibration)
    return scores


def links_from(scores: np.ndarray, slots: Slots, category: str) -> dict[str, float]:
    """One clause's slot scores as model-labelled links, with the best at 1."""
    members = np.flatnonzero(slots.membership[slots.categories.index(category)])
    return {slots.ids[slot]: float(scores[slot] / scores[members].max()) for slot in members}


def pseudo_examples(pool: Dataset, opinions: np.ndarray, slots: Slots, seed: int) -> list[Example]:
    """Like numbers of each category, which favours the rare ones, and clauses that only look unfair."""
    scores = slots.best(opinions)
    order = np.random.default_rng(seed).permutation(len(scores))
    unfair = {row for column in scores.T for row in order[column[order] >= 0.5][:PSEUDO_PER_CATEGORY]}
    strongest = scores.max(1)[order]
    doubtful = order[(strongest > 0.02) & (strongest < 0.5)][:PSEUDO_DOUBTFUL]
    examples = []
    for row in sorted({*unfair, *doubtful}):
        labels = {
            c: float(score) for c, score in zip(slots.categories, scores[row], strict=True) if score > 0.02
        }
        links = {
            s: t for c in labels if labels[c] >= 0.5 for s, t in links_from(opinions[row], slots, c).items()
        }
        examples.append(replace(pool.examples[row], labels=labels, links=links))
    return examples


def with_first_stage(model: ModelFile, *judged: tuple[Dataset, np.ndarray]) -> ModelFile:
    """Adds a word-model column that tells which clauses are worth the encoder's time.

    Each data set comes with its clauses' labels or opinions. The cut keeps FIRST_STAGE_RECALL of the surest
    clauses, in companies that the column has not seen.
    """
    tokens = [clause for data, _ in judged for clause in data.tokens]
    companies = [company_of(example) for data, _ in judged for example in data.examples]
    scores = np.concatenate([own.max(1) for _, own in judged])
    worth = (scores >= WORTH_READING) * 1.0
    margins = held_out_margins(tokens, worth, companies)
    gate = float(np.quantile(margins[scores >= model.settings.threshold], 1 - FIRST_STAGE_RECALL))
    words = model.words
    column = fit_word_model(tokens, worth[:, None], idf=words.idf)
    words = WordModel(
        words.idf, np.vstack([words.weights, column.weights]), np.append(words.bias, column.bias)
    )
    return ModelFile(replace(model.settings, gate=gate), model.network, words, model.background)
