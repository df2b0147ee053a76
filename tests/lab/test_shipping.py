from dataclasses import replace

import numpy as np
import pytest

from claudette.analysis import Analyzer
from claudette_lab.corpora import Example
from claudette_lab.labels import DATA, GENRES, labelled, load_written, read_lines, with_experts
from claudette_lab.splits import split_of
from claudette_lab.training import shipping
from claudette_lab.training.dataset import UNKNOWN, encode
from memnet.model_file import shipped_model
from memnet.runtime import load_runtime
from memnet.slots import Slots
from rationales import CATEGORIES, GROUNDS, LANGUAGES

EVERYTHING = frozenset(CATEGORIES)


@pytest.fixture
def make_model(examples, tmp_path, monkeypatch):
    covered = [replace(example, covers=EVERYTHING, cues=frozenset()) for example in examples]
    for source in ("training_examples", "development_examples"):
        monkeypatch.setattr(shipping, source, lambda *_: covered)

    def make(start=None, **choices):
        recipe = replace(shipping.RECIPES["en"], selectivity=0, **choices)
        return shipping.make_model("en", recipe, tmp_path, tmp_path, lambda _: lambda _: None, start)

    return make


def test_training_goes_on_from_a_model_with_its_encoder_and_weights(make_model, tiny_encoder, tmp_path):
    first = make_model(encoder=tiny_encoder, epochs=1, rank=4, learning_rate=1e-2)
    (tmp_path / "first").write_bytes(first.to_bytes())
    second = make_model(tmp_path / "first", epochs=1, learning_rate=0, seed=1)
    assert second.settings.encoder == tiny_encoder
    np.testing.assert_equal(second.adapter, first.adapter)
    np.testing.assert_equal(second.keys["queries"], first.keys["queries"])


def test_training_makes_a_model_file_that_flags(make_model, tiny_encoder, tmp_path):
    model = make_model(encoder=tiny_encoder, epochs=30, learning_rate=1e-2)
    (tmp_path / "model").write_bytes(model.to_bytes())

    texts = [
        "We may close your account at any time, for any reason.",
        "You can always take a dispute to court.",
    ]
    unfair, fair = Analyzer(models=[tmp_path / "model"]).judge(texts)
    assert [finding.category for finding in unfair.findings] == ["unilateral_termination"]
    assert fair.findings == []


def test_a_category_that_a_corpus_never_annotated_is_unknown_there_and_not_fair():
    slots = Slots.of()
    experts, ours = encode(
        [Example("A."), labelled(Example("B."), "-", EVERYTHING)],
        load_runtime(shipped_model()).tokenizer,
        slots,
    ).labels
    penalty, arbitration = map(slots.categories.index, ("penalty", "arbitration"))
    assert (experts[penalty], experts[arbitration], ours[penalty]) == (UNKNOWN, 0, 0)


def test_the_experts_outweigh_the_model_but_their_price_changes_are_ours():
    ours = labelled(Example("A."), "PRICE-1 TER-2", EVERYTHING)
    merged = with_experts(ours, Example("A.", labels={"unilateral_change": 1, "jurisdiction": 1}))
    assert {name for name, truth in merged.labels.items() if truth >= 0.5} == {"price_change", "jurisdiction"}


def test_every_label_names_a_ground_a_cue_or_a_category():
    slots, codes = Slots.of(), [category.code for category in CATEGORIES.values()]
    known = {"-", *GENRES, *GROUNDS, *slots.cues, *(mark + code for mark in "?@" for code in codes)}
    files = [
        *DATA.glob("written/*/*.txt"),
        *DATA.glob("labels/*/*/*.txt"),
        *DATA.glob("tests/contracts/*/*/*.txt"),
    ]
    assert {label for path in files for labels, _, _ in read_lines(path) for label in labels.split()} <= known


def test_every_category_has_written_clauses_in_every_language():
    for language in LANGUAGES:
        assert {
            name for example in load_written("written", [language]) for name in example.labels
        } == EVERYTHING


def test_the_test_contracts_are_kept_from_training():
    real = [*DATA.glob("tests/contracts/*/*/*.txt"), *DATA.glob("tests/outcomes/en/*.txt")]
    assert {split_of(path.stem) for path in real} == {"test"}
    assert "test" not in {split_of(path.stem) for path in DATA.glob("labels/*/*/*.txt")}
