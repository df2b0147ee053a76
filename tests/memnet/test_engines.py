from dataclasses import replace

import numpy as np
import pytest
import torch

from claudette.home import engines_folder
from memnet.encoders import ModelError, encoder_folder
from memnet.engines.graphs import build_graph
from memnet.engines.torch_engine import TorchEngine
from memnet.model_file import SHIPPED, ModelFile, shipped_model
from memnet.runtime import load_runtime

CLAUSES = ["We may close your account at any time.", "Hello.", "We are not liable for lost data or profits."]


@pytest.fixture(scope="module")
def runtime():
    return load_runtime(shipped_model(), engines_folder())


@pytest.fixture(scope="module")
def graph(runtime):
    return build_graph(runtime.model, "memory")


def matches(engine, runtime):
    return np.array([output[0] for output in engine.run(runtime.windows(CLAUSES)[1])])


def test_the_compiled_network_agrees_with_torch(runtime, graph):
    reference = matches(TorchEngine(graph), runtime)
    assert reference.max() > 0.8
    assert np.abs(matches(runtime.memory_engine, runtime) - reference).max() < 0.15


def test_batches_shrink_after_running_out_of_memory(runtime, graph):
    def refuse_batches(_module, arguments):
        if len(arguments[0]) > 1:
            raise torch.OutOfMemoryError

    expected = matches(TorchEngine(graph), runtime)
    with graph.register_forward_pre_hook(refuse_batches):
        assert np.allclose(matches(TorchEngine(graph), runtime), expected, atol=0.01)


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
