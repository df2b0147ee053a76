"""Compiles a torch graph to int8 ONNX. ONNX Runtime fuses the operators as it loads the result."""

import sys
from pathlib import Path
from typing import cast

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import nn

from memnet.engines import Graph
from memnet.engines.graphs import build_graph
from memnet.model_file import ModelFile


def export(graph: nn.Module, target: Path) -> None:
    traced = target.with_suffix(".fp32")
    example = (torch.arange(100, 112)[None],)
    axes = {"ids": {1: "tokens"}}
    torch.onnx.export(graph, example, traced, input_names=["ids"], dynamic_axes=axes, dynamo=False)
    exported = onnx.load(traced)
    quantize_dynamic(
        exported,
        target,
        # The memory reader stays in floating point: it is small, and its attention is the explanation.
        nodes_to_exclude=[
            node.name for node in exported.graph.node if "/topics/" in node.name or "/grounds/" in node.name
        ],
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,  # 7-bit weights, because AVX2 saturates on 8
    )


if __name__ == "__main__":
    _, source, name, result = sys.argv
    export(
        build_graph(ModelFile.load(Path(source)), cast(Graph, name), attn_implementation="eager"),
        Path(result),
    )
