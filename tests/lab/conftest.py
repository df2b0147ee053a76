import pytest
import torch
from transformers import BertConfig, BertModel

from claudette_lab.corpora import Example
from claudette_lab.evaluation.explanations import behavioural_cases
from memnet.encoders import ENGLISH, encoder_folder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A real BERT, small enough to train in a second."""
    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    config = BertConfig(hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32)
    encoder = BertModel(config)
    # Untrained, it can tell words apart only if they outweigh their positions.
    torch.nn.init.normal_(encoder.embeddings.word_embeddings.weight)
    encoder.save_pretrained(folder)
    tokenizer = encoder_folder(ENGLISH) / "tokenizer.json"
    (folder / "tokenizer.json").write_bytes(tokenizer.read_bytes())
    return str(folder)


@pytest.fixture(scope="session")
def examples():
    links = {"unilateral_termination": {"TER-24": 1.0}}
    return [
        Example(case.text, company, {case.category: 1.0}, links.get(case.category, {}))
        if case.unfair
        else Example(case.text, company)
        for company in ("Alpha", "Bravo")
        for case in behavioural_cases()
    ]
