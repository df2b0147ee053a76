"""Exports torch's encoder as an int8 ONNX graph without weights, which the engine fills in as it loads."""

import io
import warnings

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from memnet.engines.onnx_engine import is_quantised
from memnet.network import load_encoder


class _OneClause(nn.Module):
    def __init__(self, inner: nn.Module) -> None:
        super().__init__()
        self.inner = inner

    def forward(self, words: Tensor) -> Tensor:
        return self.inner(inputs_embeds=words).last_hidden_state


def export_graph(encoder: str) -> bytes:
    network = load_encoder(encoder, attn_implementation="eager")
    # The exporter merges weights that are equal, so each gets values of its own.
    for weight in network.parameters():
        weight.normal_(std=0.02)
    traced, width = io.BytesIO(), network.get_parameter("embeddings.LayerNorm.bias").numel()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _OneClause(network).eval(),
            (torch.zeros(1, 12, width),),
            traced,  # type: ignore[arg-type]
            input_names=["words"],
            dynamic_axes={"words": {1: "tokens"}},
            do_constant_folding=False,
            opset_version=20,
            dynamo=False,
        )
    model = onnx.load_from_string(traced.getvalue())
    _quantise(model.graph)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return model.SerializeToString()


def _quantise(graph: onnx.GraphProto) -> None:
    """Each linear layer's Transpose, MatMul and Add become one operator, and every weight a placeholder."""
    for node in graph.node:
        node.input[:] = [name.removeprefix("inner.") for name in node.input]
        node.name, node.doc_string = "", ""
    shapes = {weight.name.removeprefix("inner."): list(weight.dims) for weight in graph.initializer}
    linear = {name for name, shape in shapes.items() if is_quantised(name, shape)}
    transposed = {node.output[0]: node.input[0] for node in graph.node if linear.intersection(node.input)}
    products = {node.output[0]: node for node in graph.node if transposed.keys() & set(node.input)}
    nodes = []
    for node in graph.node:
        if product := next((products[name] for name in node.input if name in products), None):
            weight = transposed[product.input[1]]
            inputs = [
                product.input[0],
                weight,
                f"{weight}.scale",
                "zero",
                weight.removesuffix("weight") + "bias",
            ]
            nodes.append(
                helper.make_node("DynamicQuantizeMatMul", inputs, node.output, domain="com.microsoft")
            )
        elif node.output[0] not in transposed | products:
            nodes.append(node)
    weights = [numpy_helper.from_array(np.array(0, np.int8), "zero")]
    for name, shape in shapes.items():
        if name in linear:
            weights += [
                _placeholder(name, shape[::-1], TensorProto.INT8),
                _placeholder(f"{name}.scale", shape[:1]),
            ]
        else:
            weights.append(_placeholder(name, shape))
    graph.CopyFrom(helper.make_graph(nodes, "encoder", graph.input, graph.output, weights))


def _placeholder(name: str, shape: list[int], kind: int = TensorProto.FLOAT) -> TensorProto:
    tensor = TensorProto(name=name, dims=shape, data_type=kind, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="given-at-load")
    return tensor
