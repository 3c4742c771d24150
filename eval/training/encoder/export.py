"""Both towers as one int8 ONNX graph, written with onnxruntime's fused operators."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor, nn

from thicket.compression import zstd
from thicket.graph.vectors import CONDITION, SENSE, unit_length

from ..onnx_graph import Graph, quantized
from .network import FIRST_POSITION, HEADS, KEPT, Text, WordTower, base_model


class _Graph(Graph):
    def __init__(self, ranges: dict[Any, Tensor]) -> None:
        super().__init__()
        self.ranges = ranges

    def linear(self, states: str, linear: Any) -> str:
        """Activations get one int8 scale for the whole text, so their outliers are first levelled.

        A channel's are moved into the weights (SmoothQuant; Xiao et al. 2023). A few pieces have huge values
        inside the feed-forward block, so there each piece is scaled too. Without the two, a text's vector
        has a cosine of 0.96 with the true one; with them, 0.998.
        """
        smoothing = (self.ranges[linear].clamp(min=0.01) / linear.weight.abs().amax(0)).sqrt()
        rows, scales = quantized(linear.weight * smoothing)
        states, weights = self.apply("Mul", states, 1 / smoothing), (rows.T.copy(), scales)
        if linear.in_features <= linear.out_features:
            return self.apply("DynamicQuantizeMatMul", states, *weights, "", linear.bias)
        largest = self.apply("Max", self.apply("ReduceMax", states, axes=[-1]), np.float32(0.01))
        product = self.apply("DynamicQuantizeMatMul", self.apply("Div", states, largest), *weights)
        return self.apply("Add", self.apply("Mul", product, largest), linear.bias)

    def add_and_norm(self, states: str, other: str, norm: Any) -> str:
        """After an `Add`, onnxruntime would fuse the two into an operator that is several times slower."""
        total = self.apply("Sum", states, other)
        return self.apply("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def layer(self, states: str, layer: Any) -> str:
        own = layer.attention.self
        parts = [self.linear(states, linear) for linear in (own.query, own.key, own.value)]
        return self.after_attention(states, self.apply("MultiHeadAttention", *parts, num_heads=HEADS), layer)

    def after_attention(self, states: str, mixed: str, layer: Any) -> str:
        merge = layer.attention.output
        states = self.add_and_norm(self.linear(mixed, merge.dense), states, merge.LayerNorm)
        inner = self.apply("FastGelu", self.linear(states, layer.intermediate.dense))
        return self.add_and_norm(self.linear(inner, layer.output.dense), states, layer.output.LayerNorm)

    def pooling_layer(self, states: str, layer: Any) -> str:
        """The last layer, for the first piece alone. What that attends to is the output `attention`."""
        own, first = layer.attention.self, self.apply("Slice", states, [0], [1], [1])
        size = own.query.out_features // HEADS

        def by_head(source: str, linear: Any, order: list[int]) -> str:
            return self.apply(
                "Transpose", self.apply("Reshape", self.linear(source, linear), [-1, HEADS, size]), perm=order
            )

        products = self.apply(
            "MatMul", by_head(first, own.query, [1, 0, 2]), by_head(states, own.key, [1, 2, 0])
        )
        shares = self.apply("Softmax", self.apply("Mul", products, np.float32(size**-0.5)))
        self.apply("ReduceMean", shares, name="attention", axes=[0, 1], keepdims=0)
        mixed = self.apply("MatMul", shares, by_head(states, own.value, [1, 0, 2]))
        return self.after_attention(first, self.apply("Reshape", mixed, [1, 1, -1]), layer)


def _calibrated(tower: WordTower, base: Any, sample: Sequence[Text]) -> tuple[_Graph, np.ndarray]:
    """An empty graph that knows the range of each linear layer's inputs, and the mean vector of a text."""
    ranges: dict[Any, Tensor] = {}

    def note(linear: Any, inputs: tuple[Tensor]) -> None:
        largest = inputs[0].abs().flatten(0, -2).amax(0).float()
        ranges[linear] = largest.maximum(ranges.get(linear, largest))

    for module in (*tower.modules(), *base.modules()):
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(note)
    vectors = []
    with torch.no_grad():
        for text in sample:
            tower([text])
            vectors.append(base(torch.from_numpy(text.pieces)[None]).last_hidden_state[0, 0].numpy())
    return _Graph(ranges), unit_length(np.array(vectors)).mean(0)


def export(tower: WordTower, sample: Sequence[Text], path: Path) -> None:
    """The sample's mean is taken from a text's vector, so that unrelated texts have a cosine near 0."""
    model = base_model().eval()
    (graph, centre), embed, base = _calibrated(tower, model, sample), tower.embeddings, model.encoder.layer
    rows, scales = quantized(embed.word_embeddings.weight, 127)
    own = graph.apply("Cast", graph.apply("Gather", rows, "input_ids"), to=TensorProto.FLOAT)
    own = graph.apply("Mul", own, graph.apply("Gather", scales[:, None], "input_ids"))
    places = embed.position_embeddings.weight[FIRST_POSITION:] + embed.token_type_embeddings.weight[0]
    positions = graph.apply("Slice", places[None], [0], graph.apply("Shape", "input_ids", start=1), [1])
    text = words = graph.add_and_norm(own, positions, embed.LayerNorm)
    for number, layer in enumerate(tower.layers):
        text, words = graph.layer(text, base[number]), graph.layer(words, layer)
    text = graph.pooling_layer(text, base[len(tower.layers)])
    mean, variance, _ = tower.norm.buffers()
    words = graph.apply("Div", graph.apply("Sub", words, mean), (variance + tower.norm.eps) ** 0.5)
    plain = graph.apply("LayerNormalization", own, np.ones(rows.shape[1], np.float32))
    head = graph.apply("MatMul", graph.apply("Concat", words, plain, axis=2), tower.head.weight[:KEPT].T)
    head = graph.apply("Add", head, tower.head.bias[:KEPT])
    bounded = np.isin(np.arange(KEPT), range(SENSE, SENSE + CONDITION))
    graph.apply("Where", bounded, graph.apply("Tanh", head), head, name="words")
    direction = graph.apply("LpNormalization", graph.apply("Reshape", text, [-1]))
    graph.apply("Sub", direction, centre.astype(np.float32), name="vector")
    outputs = dict.fromkeys(("words", "attention", "vector"), TensorProto.FLOAT)
    whole = graph.model("encoder", {"input_ids": (TensorProto.INT64, [1, "pieces"])}, outputs)
    path.write_bytes(zstd.compress(whole.SerializeToString()))
