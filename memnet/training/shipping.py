"""Makes the shipped models: trains, calibrates on the dev companies, and distils a first stage."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from memnet.calibration import THRESHOLD, Calibration
from memnet.corpora import Example, in_split, load_multilingual, load_tos100
from memnet.encoders import MULTILINGUAL
from memnet.model_file import ModelFile, Settings
from memnet.runtime import Runtime
from memnet.slots import Slots
from memnet.taught_slots import embed, fit_background
from memnet.training.dataset import Dataset, encode, masked, merge_repeats
from memnet.training.distilling import opinions_of, pseudo_examples, read_with, with_first_stage
from memnet.training.linear import fit_calibration, fit_word_model
from memnet.training.loop import Progress, fit, plan_batches
from memnet.training.parallel import carry_links, with_model_links
from memnet.training.recipe import Recipe
from memnet.training.system import Claudette
from memnet.training.trainer import Trained, train
from memnet.training.twins import doubt_unmarked_arbitration, rationales_as_clauses, twins_of
from memnet.weights import trained_weights
from rationales import builtin_rationales

RECIPES = {
    "en": Recipe(epochs=5, fair_per_unfair=1.2, rank=32, dropout=0.1, word_dropout=0.08, seed=1),
    "multi": Recipe(encoder=MULTILINGUAL, epochs=2, fair_per_unfair=1.2),
}
TEACHER = Recipe(
    encoder="sentence-transformers/all-mpnet-base-v2", epochs=3, fair_per_unfair=1.2, learning_rate=6e-4
)
LANGUAGES = {"en": ["en"], "multi": ["de", "it", "pl"]}
HIGH_RECALL = 0.97  # on the dev companies, to leave room for 95% on others
BACKGROUND_CLAUSES = 2_000
WORTH_A_SECOND_OPINION = 0.01
LOOKALIKE_MARGIN = -0.6


@dataclass
class Workshop:
    corpora: Path
    engines: Path
    checkpoints: Path
    stage: Callable[[str], Progress]  # announces a stage, and returns where to report its progress

    def checkpoint(self, *inputs: object) -> Path:
        """Named after all that went into it, so a changed run never resumes another's."""
        return self.checkpoints / f"{hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]}.safetensors"


def make_english(
    workshop: Workshop, recipe: Recipe, unlabelled: Sequence[Example] = (), teacher: Recipe = TEACHER
) -> ModelFile:
    examples = load_tos100(workshop.corpora) + load_multilingual(workshop.corpora, "en")
    dev = in_split(examples, "dev")
    trained = _train(workshop, recipe, in_split(examples, "train"))
    if not unlabelled:
        labelled = _refine(workshop, trained, [])
        return with_first_stage(_package(workshop, trained, "en", dev), (labelled, labelled.labels))
    pool = trained.prepare(merge_repeats(in_split(unlabelled, "train")))
    opinions = _opinions(workshop, _package(workshop, trained, "en", dev), pool.tokens)
    rows = np.flatnonzero(opinions.max(1) > WORTH_A_SECOND_OPINION)
    second = _teacher_opinions(workshop, teacher, examples, [pool.examples[row] for row in rows.tolist()])
    opinions[rows] = (opinions[rows] + second) / 2
    labelled = _refine(workshop, trained, pseudo_examples(pool, opinions, trained.slots, recipe.seed), runs=2)
    model = _package(workshop, trained, "en", dev)
    return with_first_stage(model, (labelled, labelled.labels), (pool, opinions))


def make_multilingual(
    workshop: Workshop, recipe: Recipe, english: ModelFile, unlabelled: Sequence[Example] = ()
) -> ModelFile:
    teacher = Runtime(english, workshop.engines)
    parallel = with_model_links(in_split(load_multilingual(workshop.corpora, "en"), "train"), teacher)
    examples = [e for language in LANGUAGES["multi"] for e in load_multilingual(workshop.corpora, language)]
    training = carry_links(in_split(examples, "train"), parallel, recipe.encoder, teacher.slots)
    # ToS-100 adds 50 more companies, which the encoder carries across languages.
    training += with_model_links(in_split(load_tos100(workshop.corpora), "train"), teacher)
    trained, dev = _train(workshop, recipe, training), in_split(examples, "dev")
    pseudo = []
    if unlabelled:
        clauses = masked(merge_repeats(in_split(unlabelled, "train")), teacher.ordinary_words)
        pool = encode(clauses, teacher.tokenizer, teacher.slots)
        pseudo = pseudo_examples(pool, _opinions(workshop, english, pool.tokens), teacher.slots, recipe.seed)
    labelled = _refine(workshop, trained, pseudo)
    return with_first_stage(_package(workshop, trained, "multi", dev), (labelled, labelled.labels))


def _train(workshop: Workshop, recipe: Recipe, examples: list[Example], stage: str = "Training") -> Trained:
    slots = Slots(builtin_rationales())
    checkpoint = workshop.checkpoint(recipe, slots.rationales, examples)
    return train(recipe, examples, slots, workshop.stage(stage), checkpoint)


def _opinions(workshop: Workshop, model: ModelFile, tokens: list[list[int]]) -> np.ndarray:
    saved = workshop.checkpoint(model.id, tokens)
    if not saved.exists():
        runtime = Runtime(model, workshop.engines)
        save_file({"opinions": opinions_of(runtime, tokens, workshop.stage("Labelling contracts"))}, saved)
    return load_file(saved)["opinions"]


def _teacher_opinions(
    workshop: Workshop, recipe: Recipe, labelled: list[Example], clauses: list[Example]
) -> np.ndarray:
    saved = workshop.checkpoint(recipe, labelled, clauses)
    if not saved.exists():
        teacher = _train(workshop, recipe, in_split(labelled, "train"), "Training the teacher")
        calibration = teacher.calibrate(in_split(labelled, "dev"))
        opinions = teacher.score(encode(clauses, teacher.tokenizer, teacher.slots), calibration).slots
        save_file({"opinions": opinions.astype(np.float32)}, saved)
    return load_file(saved)["opinions"]


def _refine(workshop: Workshop, trained: Trained, pseudo: list[Example], runs: int = 1) -> Dataset:
    """One more epoch, with twins and other sectors' model-labelled clauses. Returns all but the latter.

    Runs differ by a point or two of F1, so their weights are averaged.
    """
    assert trained.system
    seen, pseudo = (list(map(doubt_unmarked_arbitration, part)) for part in (trained.data.examples, pseudo))
    lookalikes = list(compress(seen, ~trained.data.unfair & (trained.hardness > LOOKALIKE_MARGIN)))
    examples = [*seen, *rationales_as_clauses(sorted({example.language for example in seen}))]
    weights = [weight for weight in trained.system.parameters() if weight.requires_grad]
    start, ends, all_twins = parameters_to_vector(weights).detach(), [], []
    halved = replace(trained.recipe, epochs=1, learning_rate=trained.recipe.learning_rate / 2)
    for recipe in (replace(halved, seed=halved.seed + run) for run in range(runs)):
        twins = twins_of(examples, lookalikes, recipe.seed)
        data = encode([*examples, *twins, *pseudo], trained.tokenizer, trained.slots)
        hardness = np.pad(trained.hardness, (0, len(data.tokens) - len(seen)), constant_values=np.inf)
        batches = plan_batches(data, hardness, replace(recipe, fair_per_unfair=0.5))
        vector_to_parameters(start.clone(), weights)
        checkpoint = workshop.checkpoint(recipe, data.examples)
        fit(trained.system, data, batches, recipe, workshop.stage("Refining"), checkpoint=checkpoint)
        ends.append(parameters_to_vector(weights).detach())
        all_twins += twins
    vector_to_parameters(torch.stack(ends).mean(0), weights)
    labelled = encode([*examples, *all_twins], trained.tokenizer, trained.slots)
    trained.words = fit_word_model(labelled.tokens, labelled.labels)
    return labelled


def _package(workshop: Workshop, trained: Trained, name: str, dev: list[Example]) -> ModelFile:
    """Calibrates the compiled network, because that is the one that users run."""
    assert isinstance(trained.system, Claudette)
    recipe = trained.recipe
    settings = Settings(
        name=name,
        languages=LANGUAGES[name],
        encoder=recipe.encoder,
        rank=recipe.rank,
        slots=trained.slots.ids,
        calibration=Calibration(1, 0, [0.0] * len(trained.slots.categories)),
        threshold=THRESHOLD,
        high_recall_threshold=THRESHOLD,
        gate=-1e9,
        ordinary_words=sorted(trained.ordinary_words),
    )
    model = ModelFile(settings, trained_weights(trained.system.network), trained.words, {})
    runtime, data = Runtime(model, workshop.engines), trained.prepare(dev)
    best = trained.slots.best(read_with(runtime, data.tokens, workshop.stage("Calibrating")))
    margins = trained.words.margins(data.tokens)
    calibration = fit_calibration(best, margins, data.labels)
    lowest = np.quantile(calibration.scores(best, margins)[data.labels >= 0.5], 1 - HIGH_RECALL)
    texts = [e.text for e in trained.data.examples if e.language in settings.languages and len(e.text) > 40]
    background = fit_background(embed(runtime, texts[:: max(1, len(texts) // BACKGROUND_CLAUSES)]))
    settings = replace(settings, calibration=calibration, high_recall_threshold=min(THRESHOLD, float(lowest)))
    return ModelFile(settings, model.network, trained.words, background)
