"""What others would run: times BERT-base and five DistilBERTs on the same clauses."""

import time
from collections.abc import Callable, Sequence

import torch

from claudette_lab.training.export import export_graph
from memnet.encoders import encoder_folder
from memnet.engines import usable_cores
from memnet.engines.onnx_engine import OnnxEngine
from memnet.engines.torch_engine import BATCH_TOKENS
from memnet.network import best_device, load_encoder, mean_vectors, pad
from memnet.windows import by_length, load_tokenizer

BERT_BASE = "google-bert/bert-base-uncased"
DISTILBERT = "distilbert/distilbert-base-uncased"
MEMBERT_NETWORKS = 5  # one for each category


def _tokens(name: str, clauses: Sequence[str]) -> list[list[int]]:
    return [
        encoding.ids[:512] for encoding in load_tokenizer(encoder_folder(name)).encode_batch(list(clauses))
    ]


def _seconds(run: Callable[[list[list[int]]], object], tokens: list[list[int]]) -> float:
    run(tokens[:8])
    started = time.perf_counter()
    run(tokens)
    return time.perf_counter() - started


@torch.inference_mode()
def _torch_seconds(name: str, clauses: Sequence[str]) -> float:
    device = best_device()
    on_gpu = device.type == "cuda"
    encoder = load_encoder(name).to(device, torch.bfloat16 if on_gpu else torch.float32)

    def run(tokens: list[list[int]]) -> None:
        for rows in by_length(tokens, BATCH_TOKENS[device.type]):
            mean_vectors(encoder, *pad([tokens[row] for row in rows], device)).cpu()

    return _seconds(run, _tokens(name, clauses))


def _int8_seconds(clauses: Sequence[str]) -> float:
    engine = OnnxEngine(export_graph(BERT_BASE), BERT_BASE, {})
    return _seconds(lambda tokens: engine.map(len, tokens), _tokens(BERT_BASE, clauses))


def peer_seconds(clauses: Sequence[str]) -> dict[str, float]:
    """Inference alone: the peers are charged nothing for starting, reading or writing. BERT-base is first."""
    torch.set_num_threads(usable_cores())
    precision = "bf16 on the GPU" if best_device().type == "cuda" else "fp32"
    return {
        f"BERT-base, {precision}": _torch_seconds(BERT_BASE, clauses),
        f"five DistilBERTs, {precision}": MEMBERT_NETWORKS * _torch_seconds(DISTILBERT, clauses),
        "BERT-base, int8 ONNX on the CPU": _int8_seconds(clauses),
    }
