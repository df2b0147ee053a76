"""What others would run: times BERT-base and five DistilBERTs on the same clauses."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from memnet.batching import by_length
from memnet.encoders import encoder_folder
from memnet.engines.export import export
from memnet.engines.onnx_engine import OnnxEngine, usable_cores
from memnet.engines.torch_engine import BATCH_TOKENS
from memnet.network import SentenceEncoder, best_device, load_encoder, pad
from memnet.windows import load_tokenizer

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
    encoder = SentenceEncoder(load_encoder(name)).to(device, torch.bfloat16 if on_gpu else torch.float32)

    def run(tokens: list[list[int]]) -> None:
        for rows in by_length(tokens, BATCH_TOKENS[device.type]):
            encoder(*pad([tokens[row] for row in rows], device))[0].cpu()

    return _seconds(run, _tokens(name, clauses))


def _int8_seconds(clauses: Sequence[str]) -> float:
    with TemporaryDirectory() as folder:
        path = Path(folder, "bert.onnx")
        export(SentenceEncoder(load_encoder(BERT_BASE, attn_implementation="eager")).eval(), path)
        return _seconds(OnnxEngine(path).run, _tokens(BERT_BASE, clauses))


def peer_seconds(clauses: Sequence[str]) -> dict[str, float]:
    """Inference alone: the peers are charged nothing for starting, reading or writing. BERT-base is first."""
    torch.set_num_threads(usable_cores())
    precision = "bf16 on the GPU" if best_device().type == "cuda" else "fp32"
    return {
        f"BERT-base, {precision}": _torch_seconds(BERT_BASE, clauses),
        f"five DistilBERTs, {precision}": MEMBERT_NETWORKS * _torch_seconds(DISTILBERT, clauses),
        "BERT-base, int8 ONNX on the CPU": _int8_seconds(clauses),
    }
