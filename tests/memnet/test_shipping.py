import csv
from dataclasses import replace

import pytest

from claudette_lab.corpora import BY_CODE, LINKED_CODES, Example
from memnet.detector import Detector
from memnet.memory import Memory
from memnet.model_file import ModelFile
from memnet.passage import Passage
from memnet.runtime import Runtime
from claudette_lab.training.shipping import RECIPES, Workshop, make_english


def write_corpus(folder, examples):
    (folder / "tos100").mkdir()
    with (folder / "tos100/dataset.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["document", "text", *BY_CODE, *(f"{code}_targets" for code in LINKED_CODES)])
        for e in examples:
            table.writerow([e.document, e.text, *(int(c in e.labels) for c in BY_CODE.values()), *[""] * 5])


@pytest.mark.parametrize("with_a_teacher", [False, True])
def test_training_makes_a_model_file_that_flags(
    with_a_teacher, tiny_encoder, examples, tmp_path, monkeypatch
):
    monkeypatch.setenv("CLAUDETTE_ENGINE", "torch")  # compiling would take longer than all the rest
    write_corpus(tmp_path, [*examples, *(replace(example, document="Vimeo") for example in examples)])
    workshop = Workshop(tmp_path, tmp_path / "engines", tmp_path / "checkpoints", lambda _: lambda _: None)
    recipe = replace(RECIPES["en"], encoder=tiny_encoder, learning_rate=1e-2)
    unlabelled = [Example(e.text, e.document) for e in examples] if with_a_teacher else []
    model = make_english(workshop, recipe, unlabelled, teacher=replace(recipe, seed=7))
    (tmp_path / "model").write_bytes(model.to_bytes())

    detector = Detector(Runtime(ModelFile.load(tmp_path / "model"), workshop.engines), Memory())
    texts = ["We may close your account at any time, for any reason.", "You may sue where you live."]
    unfair, fair = detector.detect([Passage(text) for text in texts])
    assert [found.category for found in unfair if found.flagged] == ["unilateral_termination"]
    assert not any(found.flagged for found in fair)
