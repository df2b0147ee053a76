"""The recipes of the shipped models, from data to model file."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from claudette_lab.corpora import Example
from claudette_lab.labels import GENRES
from claudette_lab.sources import development_examples, training_examples
from claudette_lab.training.dataset import Dataset, encode, merge_repeats
from claudette_lab.training.export import export_graph
from claudette_lab.training.linear import fit_calibration, fit_word_model
from claudette_lab.training.loop import fit, plan_polish
from claudette_lab.training.recipe import Recipe
from claudette_lab.training.system import Claudette
from claudette_lab.training.trainer import train
from memnet.encoders import MULTILINGUAL
from memnet.model_file import SHIPPED, Arrays, ModelFile, Settings
from memnet.passage import Passage
from memnet.runtime import Runtime, unit
from memnet.slots import Slots, attend, sigmoid, softmax_over_tokens
from memnet.taught_slots import whitened
from memnet.tuning import Progress
from memnet.word_model import WordModel
from rationales import FIRST_RELEASE_CATEGORIES

RECIPES = {
    "en": Recipe(
        epochs=8,
        batch_size=24,
        learning_rate=1.2e-3,  # at 3e-3 the encoder forgets the wording that it knew
        rank=48,
        word_dropout=0.07,
        shares={"written/en": 0.9, "text/en": 0.6},
    ),
    "multi": Recipe(
        encoder=MULTILINGUAL,
        epochs=6,
        batch_size=24,
        learning_rate=1e-3,
        rank=32,
        shares={
            **{"text/en": 0.2, "multilingual/en": 0.1, "tos100/en": 0.1},
            **dict.fromkeys(["multilingual/de", "multilingual/it", "multilingual/pl"], 0.45),
            **{f"written/{language}": 0.3 if language == "en" else 0.9 for language in SHIPPED},
            "uokik/pl": 0.25,  # all of them are unfair, so more would teach that their subjects are
        },
    ),
}
THRESHOLD = 0.3  # F1 is flat from here to 0.4, and a missed term costs more than a wrong flag
WORDS_SAY = 2  # the weight of a category's n-gram margin beside its key's calibrated logit
CAUTION = 0.3  # off the logit in the experts' categories, where they mark less than our labels do
HIGH_RECALL = 0.93
FIRST_STAGE_RECALL = 0.985
SHRINKAGE = 0.7  # times the mean variance, added to every direction before whitening


def make_model(
    name: str,
    recipe: Recipe,
    corpora: Path,
    checkpoints: Path,
    stage: Callable[[str], Progress],
    earlier: Path | None = None,
) -> ModelFile:
    if start := ModelFile.load(earlier) if earlier else None:
        rank = next(len(array) for part, array in start.adapter.items() if part.endswith(".down"))
        recipe = replace(recipe, encoder=start.settings.encoder, rank=rank)
    languages = [language for language, model in SHIPPED.items() if model == name]
    examples, slots = training_examples(corpora, languages), Slots.of()
    run = repr((recipe, start and start.id, [(e.text, e.labels) for e in examples]))
    checkpoint = checkpoints / f"{name}-{hashlib.sha256(run.encode()).hexdigest()[:16]}.safetensors"
    trained = train(recipe, examples, slots, stage("Training"), checkpoint, start)
    assert isinstance(trained.system, Claudette)
    gently = replace(recipe, learning_rate=recipe.learning_rate / 4)
    fit(trained.system, trained.data, plan_polish(trained.data, recipe), gently, stage("Polishing"))
    adapter, keys = trained.system.network.arrays()
    settings = Settings(
        name, languages, recipe.encoder, slots.grounds, slots.cues, THRESHOLD, 0, 0, slots.categories
    )
    # The export is written for BERT's layout. A model over any other encoder runs on torch.
    is_bert = trained.system.network.encoder.config.model_type == "bert"  # type: ignore[union-attr]
    graph = {"onnx": np.frombuffer(export_graph(recipe.encoder), np.uint8)} if is_bert else {}
    model = ModelFile(settings, adapter, keys, fit_words(trained.data), {}, graph)
    stage("Calibrating")
    model.background = fit_background(Runtime(model), trained.data) | fit_genres(Runtime(model), examples)
    return calibrated(model, development_examples(corpora, languages))


def fit_words(data: Dataset) -> WordModel:
    """A column for each category, and a last one for the first stage."""
    return fit_word_model(data.tokens, np.column_stack([data.labels, _worth_reading(data)]))


def _worth_reading(data: Dataset) -> np.ndarray:
    """1 for what the first stage must let through, 0 for the rest, and -1 where that is not known."""
    # A written fair clause is a near twin of an unfair one, and telling them apart is the encoder's work.
    unsure = (data.labels.min(1) < 0) | np.array([example.corpus == "written" for example in data.examples])
    return np.where(data.telling, 1, np.where(unsure, -1, 0))


def calibrated(model: ModelFile, examples: Sequence[Example]) -> ModelFile:
    """Folds the calibration into the keys, and sets the cuts, on the engine that users get."""
    runtime, slots, keys = (
        Runtime(model),
        model.slots,
        {name: array.copy() for name, array in model.keys.items()},
    )
    data = encode(merge_repeats(examples), runtime.tokenizer, slots)
    logits = keys["bias"] + np.array(
        runtime.engine.map(
            lambda t: attend(t, keys["queries"], keys["values"], softmax_over_tokens)[0], data.tokens
        )
    )

    def calibrate(part: slice, truth: np.ndarray, others: np.ndarray | float = 0) -> float:
        calibration = fit_calibration(logits[:, part] + others, truth)
        logits[:, part] = calibration.logits(logits[:, part] + others)
        keys["values"][part] *= calibration.slope
        keys["bias"][part] = calibration.logits(keys["bias"][part])
        return calibration.slope

    margins = model.words.margins(data.tokens)
    calibrate(slots.of_grounds, data.links)
    calibrate(slots.of_categories, data.labels)
    say = np.ones(margins.shape[1], np.float32)
    say[:-1] = WORDS_SAY * calibrate(slots.of_categories, data.labels, WORDS_SAY * margins[:, :-1])
    words = WordModel(
        model.words.idf, (model.words.weights * say[:, None]).astype(np.float16), model.words.bias * say
    )
    caution = CAUTION * np.isin(slots.categories, FIRST_RELEASE_CATEGORIES)
    keys["bias"][slots.of_categories] -= caution
    logits[:, slots.of_categories] -= caution
    scores, unfair = sigmoid(logits[:, slots.of_categories]), data.labels >= 0.5
    found = (unfair & (scores >= THRESHOLD)).any(1)
    settings = replace(
        model.settings,
        high_recall_threshold=float(np.quantile(scores[unfair], 1 - HIGH_RECALL)),
        gate=min(0.0, float(np.quantile(margins[found, -1], 1 - FIRST_STAGE_RECALL))),
    )
    return replace(model, settings=settings, keys=keys, words=words)


def fit_background(runtime: Runtime, data: Dataset) -> Arrays:
    """The whitening of ordinary clauses, and the mean of each category's clauses and each ground's."""
    random, slots = np.random.default_rng(0), runtime.model.slots
    real = np.flatnonzero([example.corpus != "written" for example in data.examples])

    def vectors(rows: np.ndarray, count: int) -> np.ndarray:
        return runtime.embed(
            [Passage(data.examples[row].text).as_read for row in random.permutation(rows)[:count]]
        )

    ordinary = vectors(real, 2500)
    variances, directions = np.linalg.eigh(np.cov(ordinary.T))
    whitening = directions / np.sqrt(variances + SHRINKAGE * variances.mean())
    background = runtime.model.background = {
        "mean": ordinary.mean(0),
        "whitening": whitening.astype(np.float32),
    }
    for number, category in enumerate(slots.categories):
        columns = [data.labels[:, number], *data.links[:, slots.membership[number]].T]
        members = [rows for column in columns if len(rows := np.flatnonzero(column >= 0.5))]
        means = [whitened(runtime, vectors(rows, 12 if n else 40)).mean(0) for n, rows in enumerate(members)]
        if means:
            background[f"grounds/{category}"] = unit(np.array(means)).astype(np.float16)
    return background


def fit_genres(runtime: Runtime, examples: Sequence[Example]) -> Arrays:
    """Terms, a privacy policy or anything else, from the frozen encoder's vector.

    Real terms hold sentences of the other two kinds, so few of their harmless ones stand for terms here.
    """
    random = np.random.default_rng(0)
    kinds = [[e.text for e in examples if genre in (e.cues or ())] for genre in GENRES]
    terms = [
        e
        for e in examples
        if e.cues is not None and e.cues.isdisjoint(GENRES) and "privacy_included" not in e.labels
    ]
    pools = {
        700: [e for e in terms if e.corpus == "written"],
        500: [e for e in terms if e.labels and e.corpus != "written"],
        400: [e for e in terms if not e.labels and e.corpus != "written"],
    }
    kinds.insert(
        0, [pool[row].text for count, pool in pools.items() for row in random.permutation(len(pool))[:count]]
    )
    if not all(kinds):
        return {}
    vectors = runtime.embed([Passage(text).as_read for texts in kinds for text in texts])
    truth = np.repeat(range(len(kinds)), [len(texts) for texts in kinds])
    fitted = LogisticRegression(C=5, class_weight="balanced").fit(vectors, truth)
    return {"genres": np.column_stack([fitted.coef_, fitted.intercept_]).astype(np.float32)}
