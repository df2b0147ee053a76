"""What each part of the English model is worth, on the dev companies and the written development set.

python benchmarks/ablations.py CORPORA
"""

import sys
from pathlib import Path

import numpy as np

from claudette_lab.evaluation import metrics
from claudette_lab.evaluation.tables import table
from claudette_lab.sources import development_examples, training_examples
from claudette_lab.training.dataset import encode, merge_repeats
from claudette_lab.training.linear import fit_calibration
from memnet.engines.torch_engine import TorchEngine
from memnet.model_file import shipped_model
from memnet.runtime import load_runtime, unit
from memnet.slots import attend, logit, softmax_over_tokens

EXAMPLES_A_KEY = 60

corpora, runtime = Path(sys.argv[1]), load_runtime(shipped_model())
model, kinds = runtime.model, runtime.model.slots.of_categories
dev, train = (
    encode(merge_repeats(source(corpora, ["en"])), runtime.tokenizer, model.slots)
    for source in (development_examples, training_examples)
)
queries, values, bias = (model.keys[name][kinds] for name in ("queries", "values", "bias"))
truth, written = dev.labels >= 0.5, np.array([example.corpus == "written" for example in dev.examples])
threshold = logit(model.settings.threshold)


def read(engine):
    rows = engine.map(
        lambda t: (attend(t, queries, values, softmax_over_tokens)[0] + bias, t.mean(0)), dev.tokens
    )
    return map(np.array, zip(*rows, strict=True))


def calibrated(logits):
    return fit_calibration(logits, dev.labels).logits(logits)


def computed_keys(means):
    """The single memory: a key is its examples' mean less the mean of all, to the trained encoder."""
    random = np.random.default_rng(0)
    drawn = [random.permutation(np.flatnonzero(column >= 0.5))[:EXAMPLES_A_KEY] for column in train.labels.T]
    keys = np.array(
        [
            np.mean(runtime.engine.map(lambda t: t.mean(0), [train.tokens[r] for r in rows]), 0)
            for rows in drawn
        ]
    )
    return calibrated(unit(means - means.mean(0)) @ unit(keys - means.mean(0)).T)


int8, means = read(runtime.engine)
fp32, _ = read(TorchEngine(model.settings.encoder, model.adapter))
margins = model.words.margins(dev.tokens)
words, passes = margins[:, :-1], margins[:, -1:] >= model.settings.gate
int8, fp32 = int8 + words, fp32 + words
variants = {
    "As shipped": np.where(passes, int8, -np.inf),
    "No first stage": int8,
    "No first stage, fp32": fp32,
    "Without the n-gram model's say": calibrated(int8 - words),
    "The n-gram model alone": calibrated(words),
    "Keys computed from examples, not trained": computed_keys(means),
}
rows = [
    [
        name,
        *(
            metrics.micro_f1(truth[part], ((logits >= threshold) & (dev.labels >= 0))[part])
            for part in (~written, written)
        ),
    ]
    for name, logits in variants.items()
]
print(table(["micro-F1", "real", "written"], rows))
lengths = np.array([len(tokens) for tokens in dev.tokens])[~written]
print(
    f"\nThe first stage passes {lengths[passes[~written, 0]].sum() / lengths.sum():.0%} of the real tokens."
)
differing = ((int8 >= threshold) != (fp32 >= threshold)).sum() / (fp32 >= threshold).sum()
print(f"int8 and fp32 disagree on {differing:.1%} of flags.")
