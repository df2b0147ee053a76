from dataclasses import replace

import numpy as np
import pytest
import torch

from memnet import engines
from memnet.encoders import ModelError, encoder_folder
from memnet.engines.torch_engine import TorchEngine
from memnet.model_file import SHIPPED, ModelFile, shipped_model
from memnet.runtime import load_runtime

CLAUSES = ["we may close your account at any time.", "hello.", "you may close your account at any time."]


@pytest.fixture(scope="module")
def runtime():
    return load_runtime(shipped_model())


@pytest.fixture
def reference(runtime):
    return TorchEngine(runtime.model.settings.encoder, runtime.model.adapter)


def means(engine, runtime, clauses=CLAUSES):
    return np.array(engine.map(lambda tokens: tokens.mean(0), [own[0] for own in runtime.windows(clauses)]))


def test_int8_agrees_with_torch_and_not_with_the_untrained_encoder(runtime, reference):
    expected = means(reference, runtime)
    error, untrained = (
        np.abs(means(each, runtime) - expected).mean() for each in (runtime.engine, runtime.frozen_engine)
    )
    assert error < 0.1 * np.abs(expected).mean() < untrained / 3


def test_a_clause_reads_the_same_alone_and_in_a_batch(runtime):
    assert np.array_equal(means(runtime.engine, runtime)[:1], means(runtime.engine, runtime, CLAUSES[:1]))


def test_batches_shrink_after_running_out_of_memory(runtime, reference):
    def refuse_batches(_module, _arguments, named):
        if len(named["input_ids"]) > 1:
            raise torch.OutOfMemoryError

    expected = means(reference, runtime)
    with reference.encoder.register_forward_pre_hook(refuse_batches, with_kwargs=True):
        assert np.allclose(means(reference, runtime), expected, atol=0.01)


def test_a_gpu_that_fails_its_trial_pass_is_not_chosen(runtime, monkeypatch):
    def unsupported(*_):
        raise RuntimeError("no kernel image is available for execution on the device")

    monkeypatch.setattr(engines, "_has_cuda", lambda: True)
    monkeypatch.setattr(TorchEngine, "map", unsupported)
    assert engines.open_engine(runtime.model, adapted=True).name == "onnx-int8"


@pytest.mark.parametrize("language", SHIPPED)
def test_each_shipped_model_is_small_and_knows_its_language(language):
    assert shipped_model(language).stat().st_size <= 15_000_000
    assert language in ModelFile.load(shipped_model(language)).settings.languages


def test_a_model_file_keeps_its_id(runtime, tmp_path):
    (tmp_path / "copy").write_bytes(runtime.model.to_bytes())
    assert ModelFile.load(tmp_path / "copy").id == runtime.model.id


def test_foreign_and_newer_files_are_refused(runtime, tmp_path):
    path = tmp_path / "model"
    path.write_bytes(b"not a model")
    with pytest.raises(ModelError, match="not a Claudette model"):
        ModelFile.load(path)
    path.write_bytes(replace(runtime.model, settings=replace(runtime.model.settings, format=99)).to_bytes())
    with pytest.raises(ModelError, match="newer"):
        ModelFile.load(path)


def test_encoders_can_come_from_a_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDETTE_ENCODERS", str(tmp_path))
    with pytest.raises(ModelError, match="does not hold"):
        encoder_folder("someone/tiny")
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny/config.json").write_text("{}")
    assert encoder_folder("someone/tiny") == tmp_path / "tiny"
