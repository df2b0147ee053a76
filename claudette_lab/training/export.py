"""Exports torch's encoder as an int8 ONNX graph without weights, which the engine fills in as it loads."""

import io
import warnings
from collections.abc import Iterator
from graphlib import TopologicalSorter
from typing import Any

import numpy as np
import onnx
import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from memnet.engines.onnx_engine import is_quantised
from memnet.network import load_encoder

RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
CONSTANTS = {
    "zero": np.array(0, np.int8),
    "last_axis": np.array([-1]),
    "signed_zero": np.array(128, np.uint8),
    "signed_step": np.array(1 / 127, np.float32),
    # GELU never falls below -0.17, so nearly all the steps can go to what is positive.
    "gelu_zero": np.array(15, np.uint8),
    "gelu_step": np.array(1 / 240, np.float32),
    "gelu_least": np.array(0.17 * 240 / 15, np.float32),
}


class _Unpadded(nn.Module):
    """Clauses of one length, whose word vectors the engine has looked up."""

    def __init__(self, inner: nn.Module) -> None:
        super().__init__()
        self.inner = inner

    def forward(self, words: Tensor, positions: Tensor) -> Tensor:
        kinds = torch.zeros(1, 1, dtype=torch.long)
        embedded = self.inner.embeddings(inputs_embeds=words, position_ids=positions, token_type_ids=kinds)  # type: ignore[operator]
        return self.inner.encoder(embedded).last_hidden_state  # type: ignore[operator]


def export_graph(encoder: str) -> bytes:
    network = load_encoder(encoder, attn_implementation="eager")
    # The exporter merges weights that are equal, so each gets values of its own.
    for weight in network.parameters():
        weight.normal_(std=0.02)
    traced, width = io.BytesIO(), network.get_parameter("embeddings.LayerNorm.bias").numel()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Unpadded(network).eval(),
            (torch.zeros(2, 12, width), torch.arange(12)[None]),
            traced,  # type: ignore[arg-type]
            input_names=["words", "positions"],
            dynamic_axes={"words": {0: "clauses", 1: "tokens"}, "positions": {1: "tokens"}},
            do_constant_folding=False,
            opset_version=20,
            dynamo=False,
        )
    model = onnx.load_from_string(traced.getvalue())
    _rewrite(model.graph, network.config.num_attention_heads)  # type: ignore[union-attr, arg-type]
    model.opset_import.append(helper.make_opsetid(RUNTIME, 1))
    return model.SerializeToString()


def _rewrite(graph: onnx.GraphProto, heads: int) -> None:
    """Linear layers become int8, attention one operator, and every weight a placeholder."""
    for node in graph.node:
        node.input[:] = [name.removeprefix("inner.") for name in node.input]
        node.name, node.doc_string = "", ""
    shapes = {weight.name.removeprefix("inner."): list(weight.dims) for weight in graph.initializer}
    linear = {name for name, shape in shapes.items() if is_quantised(name, shape)}
    transposed = {node.output[0]: node.input[0] for node in graph.node if linear.intersection(node.input)}
    after_gelu = {node.output[0] for node in graph.node if node.op_type == "Gelu"}
    makers: dict[str, NodeProto] = {}
    recent: list[str] = []  # the linear layers' outputs: before attention's own, the query, key and value
    products = set()
    for node in graph.node:
        replacement = [node]
        if node.op_type == "MatMul" and (weight := transposed.get(node.input[1])):
            inputs = node.input[0]
            replacement = [*_int8_product(inputs, weight, node.output[0], inputs in after_gelu)]
            if weight.endswith("attention.output.dense.weight"):
                replacement.append(
                    _node("MultiHeadAttention", recent[-3:], inputs, domain=RUNTIME, num_heads=heads)
                )
            products.add(node.output[0])
        elif products.intersection(node.input):
            recent.append(node.output[0])
        makers |= {each.output[0]: each for each in replacement}
    weights = [numpy_helper.from_array(value, name) for name, value in CONSTANTS.items()]
    for name, shape in shapes.items():
        if name in linear:
            weights += [
                _placeholder(name, shape[::-1], TensorProto.INT8),
                _placeholder(f"{name}.scale", shape[:1]),
            ]
        else:
            weights.append(_placeholder(name, shape))
    nodes = _needed(graph.output[0].name, makers)
    graph.CopyFrom(helper.make_graph(nodes, "encoder", graph.input, graph.output, weights))


def _int8_product(inputs: str, weight: str, output: str, after_gelu: bool) -> Iterator[NodeProto]:
    """Each token has a scale of its own. That halves the error, and no clause's score depends on another."""
    kind, reach = "gelu" if after_gelu else "signed", f"{inputs}/reach"
    if after_gelu:
        yield _node("ReduceMax", [inputs, "last_axis"], f"{inputs}/most")
        yield _node("Max", [f"{inputs}/most", "gelu_least"], reach)
    else:
        yield _node("Abs", [inputs], f"{inputs}/size")
        yield _node("ReduceMax", [f"{inputs}/size", "last_axis"], reach)
    yield _node("Div", [inputs, reach], f"{inputs}/unit")
    yield _node("QuantizeLinear", [f"{inputs}/unit", f"{kind}_step", f"{kind}_zero"], f"{inputs}/steps")
    factors = [f"{inputs}/steps", weight, f"{kind}_step", f"{weight}.scale", f"{kind}_zero", "zero"]
    yield _node("MatMulIntegerToFloat", factors, f"{output}/unit", domain=RUNTIME)
    yield _node("Mul", [f"{output}/unit", reach], output)


def _needed(output: str, makers: dict[str, NodeProto]) -> list[NodeProto]:
    """The nodes that `output` depends on, each after its inputs'."""
    inputs, waiting = {}, [output]
    while waiting:
        if (name := waiting.pop()) not in inputs:
            inputs[name] = [each for each in makers[name].input if each in makers]
            waiting += inputs[name]
    return [makers[name] for name in TopologicalSorter(inputs).static_order()]


def _node(operator: str, inputs: list[str], output: str, **attributes: Any) -> NodeProto:
    return helper.make_node(operator, inputs, [output], **attributes)


def _placeholder(name: str, shape: list[int], kind: int = TensorProto.FLOAT) -> TensorProto:
    tensor = TensorProto(name=name, dims=shape, data_type=kind, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="given-at-load")
    return tensor
