"""Writes a trained network as an int8 ONNX graph for one text at a time.

The graph is laid out node by node: one text needs no mask or padding, and ONNX Runtime's own
optimiser would fuse each Add and LayerNormalization into a kernel that runs a quarter slower.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from models.outputs import COLUMNS, PIECE_TOKENS
from models.scorer import GRAPH_FILE, TOKENIZER_FILE
from models.training.network import Network

# Seven bits: without VNNI, a sum of two full-range products overflows the 16-bit accumulator.
WEIGHT_RANGE = 63
EMBEDDING_RANGE = 127
_RUNTIME_OPS = {"DynamicQuantizeMatMul", "MultiHeadAttention", "Gelu"}


def _quantize(rows: Tensor, limit: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scale = rows.abs().amax(1, keepdim=True).clamp(min=1e-8) / limit
    return (rows / scale).round().to(torch.int8).numpy(), scale.numpy()


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Tensor | NDArray[Any] | list[int]) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def many(self, op: str, inputs: list[str], count: int, **attributes: Any) -> list[str]:
        outputs = [f"v{len(self.nodes)}_{n}" for n in range(count)]
        domain = "com.microsoft" if op in _RUNTIME_OPS else ""
        self.nodes.append(helper.make_node(op, inputs, outputs, domain=domain, **attributes))
        return outputs

    def op(self, op: str, *inputs: str, **attributes: Any) -> str:
        return self.many(op, list(inputs), 1, **attributes)[0]

    def int8_linear(self, value: str, *layers: nn.Linear) -> str:
        weight, scale = _quantize(torch.cat([layer.weight for layer in layers]), WEIGHT_RANGE)
        bias = self.constant(torch.cat([layer.bias for layer in layers]))
        weights = (self.constant(weight.T), self.constant(scale[:, 0]))
        return self.op("DynamicQuantizeMatMul", value, *weights, "", bias)

    def linear(self, value: str, layer: nn.Linear) -> str:
        return self.op("Gemm", value, self.constant(layer.weight.T), self.constant(layer.bias))

    def add_and_norm(self, first: str, second: str, norm: nn.LayerNorm) -> str:
        weights = (self.constant(norm.weight), self.constant(norm.bias))
        total = self.op("Sum", first, second)
        return self.op("LayerNormalization", total, *weights, epsilon=norm.eps)


def _embed(graph: _Graph, embeddings: Any) -> str:
    table, scale = _quantize(embeddings.word_embeddings.weight, EMBEDDING_RANGE)
    words = graph.op("Cast", graph.op("Gather", graph.constant(table), "ids"), to=TensorProto.FLOAT)
    words = graph.op("Mul", words, graph.op("Gather", graph.constant(scale), "ids"))
    places = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
    length = graph.op("Shape", "ids", start=1)
    used = graph.op("Slice", graph.constant(places[:PIECE_TOKENS]), graph.constant([0]), length)
    return graph.add_and_norm(words, used, embeddings.LayerNorm)


def _layer(graph: _Graph, states: str, layer: Any) -> str:
    attention, merge = layer.attention.self, layer.attention.output
    stacked = graph.int8_linear(states, attention.query, attention.key, attention.value)
    parts = graph.many("Split", [stacked], 3, axis=2, num_outputs=3)
    attended = graph.op("MultiHeadAttention", *parts, num_heads=attention.num_attention_heads)
    states = graph.add_and_norm(graph.int8_linear(attended, merge.dense), states, merge.LayerNorm)
    inner = graph.op("Gelu", graph.int8_linear(states, layer.intermediate.dense))
    outer = graph.int8_linear(inner, layer.output.dense)
    return graph.add_and_norm(outer, states, layer.output.LayerNorm)


def export(network: Network, folder: Path) -> None:
    """Write the graph and tokenizer of a network with a BERT encoder."""
    network.requires_grad_(False)
    graph = _Graph()
    states = _embed(graph, network.encoder.embeddings)
    for layer in network.encoder.encoder.layer:
        states = _layer(graph, states, layer)
    mean = graph.op("ReduceMean", states, graph.constant([1]), keepdims=0)
    peak = graph.op("ReduceMax", states, graph.constant([1]), keepdims=0)
    hidden = graph.op("Relu", graph.linear(graph.op("Concat", mean, peak, axis=1), network.hidden))
    outputs = graph.linear(graph.op("Concat", mean, hidden, axis=1), network.heads)
    body = helper.make_graph(
        graph.nodes,
        "simmer",
        [helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"])],
        [helper.make_tensor_value_info(outputs, TensorProto.FLOAT, [1, len(COLUMNS)])],
        graph.constants,
    )
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(helper.make_model(body, opset_imports=opsets, ir_version=9), folder / GRAPH_FILE)
    network.tokenizer.backend_tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
