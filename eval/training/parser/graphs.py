"""The tagger and the parser as int8 ONNX graphs, in which no sentence changes another of its batch.

onnxruntime takes an int8 scale from the largest and the smallest number of a whole batch. So every input gets
two constant channels, which hold the extremes, and every recurrent layer two units that do the same.
Values are laid out as [step, sentence, channel].
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto
from stanza.models.common.vocab import ROOT_ID
from torch import Tensor, nn
from torch.nn import functional

from ..onnx_graph import Graph, quantized

_WHOLE, _REAL = TensorProto.INT64, TensorProto.FLOAT
_LENGTHS = {"lengths": (TensorProto.INT32, ["rows"])}
_GATES = [0, 3, 1, 2]  # ONNX has them as input, output, forget and cell.
_SATURATED = 30.0  # A bias that holds a gate open.
_HIGHWAY = 2.0  # A highway layer adds two numbers that lie between -1 and 1.


class _Graph(Graph):
    def pinned(self, states: str, bound: float = 1) -> str:
        """The states, which lie within the bound, with two more channels at its ends."""
        for end in np.array([bound, -bound], np.float32):
            states = self.apply("Pad", states, [0, 0, 0, 0, 0, 1], end)
        return states

    def embedded(self, table: Tensor, ids: str) -> str:
        """Each channel is divided by its largest value."""
        rows = (127 * table / _largest(table)).round().to(torch.int8)
        return self.apply("DequantizeLinear", self.apply("Gather", rows, ids), np.float32(1 / 127))

    def linear(self, pinned: str, weight: Tensor, bias: Tensor | str = "", name: str = "") -> str:
        rows, scales = quantized(functional.pad(weight, (0, 2)))
        return self.apply("DynamicQuantizeMatMul", pinned, rows.T.copy(), scales, "", bias, name=name)

    def lstm(self, pinned: str, lengths: str, lstm: nn.LSTM, mix: Tensor) -> str:
        """`mix` maps the graph's inputs to the layer's own.

        The two extra units add 1 and -1 to their cells at each step, which no other unit can outdo.
        """
        ways, size = ("", "_reverse")[: 1 + lstm.bidirectional], lstm.hidden_size

        def by_gate(name: str) -> Tensor:
            stacked = torch.stack([getattr(lstm, f"{name}_l0{way}") for way in ways])
            return functional.pad(stacked.view(len(ways), 4, size, -1)[:, _GATES], (0, 0, 0, 2))

        bias = (by_gate("bias_ih") + by_gate("bias_hh"))[..., 0]
        bias[..., size:], bias[:, 3, -1] = _SATURATED, -_SATURATED
        weights, scales = [], []
        for weight in (by_gate("weight_ih") @ mix, by_gate("weight_hh")):
            rows, scale = quantized(functional.pad(weight.flatten(1, 2), (0, 2)))
            weights.append(rows.transpose(0, 2, 1).copy())
            scales += [scale, np.zeros(scale.shape, np.int8)]
        bias = functional.pad(bias.flatten(1), (0, 4 * (size + 2)))
        direction = "bidirectional" if lstm.bidirectional else "forward"
        inputs = pinned, *weights, bias, lengths, "", "", "", *scales
        states = self.apply("DynamicQuantizeLSTM", *inputs, hidden_size=size + 2, direction=direction)
        states = self.apply("Transpose", self.apply("Slice", states, [0], [size], [3]), perm=[0, 2, 1, 3])
        return self.apply("Reshape", states, [0, 0, -1])

    def highway(self, inputs: Sequence[str], lengths: str, stack: Any, mix: Tensor) -> str:
        """The last layer's states, pinned."""
        states = self.pinned(self.apply("Concat", *inputs, axis=2))
        for lstm, *linears in zip(stack.lstm, stack.gate, stack.highway, strict=True):
            gate, carried = (self.linear(states, each.weight @ mix, each.bias) for each in linears)
            carried = self.apply("Mul", self.apply("Sigmoid", gate), self.apply("Tanh", carried))
            states = self.apply("Add", self.lstm(states, lengths, lstm.lstm, mix), carried)
            states, mix = self.pinned(states, _HIGHWAY), torch.eye(linears[0].out_features)
        return states

    def hidden(self, pinned: str, linear: nn.Linear) -> str:
        return self.apply("Relu", self.linear(pinned, linear.weight, linear.bias))

    def factor(self, pinned: str, linear: nn.Linear, name: str = "") -> str:
        """One side of a biaffine scorer, with its constant 1, as [sentence, word, channel]."""
        weight, bias = (
            functional.pad(linear.weight, (0, 0, 0, 1)),
            functional.pad(linear.bias, (0, 1), value=1),
        )
        states = self.apply("Relu", self.linear(pinned, weight, bias))
        return self.apply("Transpose", states, perm=[1, 0, 2], name=name)


def _largest(table: Tensor) -> Tensor:
    return table.abs().amax(0)


def spelling_graph(tagger: Any, spelled: Tensor) -> onnx.ModelProto:
    """A vector for each word's letters. `spelled` holds those of many words, whose range it is cut to."""
    graph, model = _Graph(), tagger.charmodel
    table = model.char_emb.weight
    letters = graph.pinned(graph.embedded(table, "letters"))
    states = graph.pinned(graph.lstm(letters, "lengths", model.charlstm.lstm, _largest(table).diag()))
    attention = graph.apply("Sigmoid", graph.linear(states, model.char_attn.weight))
    vectors = graph.linear(states, tagger.trans_char.weight / _largest(spelled)[:, None])
    # Past a word's end the states are 0. A running sum adds in the same order for any batch.
    sums = graph.apply("CumSum", graph.apply("Mul", vectors, attention), np.int64(0))
    graph.apply(
        "Clip", graph.apply("Gather", sums, np.int64(-1)), np.float32(-1), np.float32(1), name="spellings"
    )
    return graph.model("spelling", {"letters": (_WHOLE, ["steps", "rows"])} | _LENGTHS, {"spellings": _REAL})


def tree_graph(tagger: Any, parser: Any, spelled: Tensor) -> onnx.ModelProto:
    """Tags, arc scores [sentence, word, head], and the factors for `relation_graph`. Word 0 is the root."""
    graph, table = _Graph(), tagger.word_emb.weight
    mix = torch.cat([_largest(table), _largest(spelled)]).diag()
    states = graph.highway([graph.embedded(table, "words"), "spellings"], "lengths", tagger.taggerlstm, mix)
    hidden = graph.hidden(states, tagger.upos_hid)
    for name, linear in (("upos", tagger.upos_clf), ("xpos", tagger.tag_clf["xpos"])):
        logits = graph.apply("Add", graph.apply("MatMul", hidden, linear.weight.T), linear.bias)
        graph.apply("ArgMax", logits, axis=2, keepdims=0, name=name)

    tables = {"words": parser.word_emb.weight, "upos": parser.upos_emb.weight, "xpos": parser.xpos_emb.weight}
    inputs = [
        graph.embedded(table, graph.apply("Pad", name, [1, 0, 0, 0], np.int64(ROOT_ID)))
        for name, table in tables.items()
    ]
    # The parser's own input is the word, an empty lemma, and the sum of the two tags.
    words, *tags = (_largest(table).diag() for table in tables.values())
    mix = torch.block_diag(torch.cat([words, torch.zeros_like(words)]), torch.cat(tags, 1))
    states = graph.highway(inputs, graph.apply("Add", "lengths", np.int32(1)), parser.parserlstm, mix)
    arcs, bilinear = parser.unlabeled, parser.unlabeled.scorer.W_bilin.weight.flatten(1)
    heads = graph.apply("Transpose", graph.factor(states, arcs.W2), perm=[0, 2, 1])
    graph.apply("MatMul", graph.apply("MatMul", graph.factor(states, arcs.W1), bilinear), heads, name="arcs")
    graph.factor(states, parser.deprel.W1, "dependents")
    graph.factor(states, parser.deprel.W2, "heads")
    given = {"words": (_WHOLE, ["steps", "rows"]), "spellings": (_REAL, ["steps", "rows", spelled.shape[1]])}
    made = {"upos": _WHOLE, "xpos": _WHOLE, "arcs": _REAL, "dependents": _REAL, "heads": _REAL}
    return graph.model("trees", given | _LENGTHS, made)


def relation_graph(parser: Any) -> onnx.ModelProto:
    """Each word's relation, from its own factor and that of the head which it was given."""
    graph, weight = Graph(), parser.deprel.scorer.W_bilin.weight
    rows, scales = quantized(weight.flatten(1).T)
    # Factors are not negative, and scaling one changes no choice. So all can span the same range.
    dependents = graph.apply("Div", "dependents", graph.apply("ReduceMax", "dependents", axes=[1]))
    products = graph.apply("DynamicQuantizeMatMul", dependents, rows.T.copy(), scales)
    products = graph.apply("Reshape", products, [-1, *weight.shape[1:]])
    logits = graph.apply("MatMul", graph.apply("Unsqueeze", "heads", [1]), products)
    graph.apply("ArgMax", graph.apply("Squeeze", logits, [1]), axis=1, keepdims=0, name="relations")
    factors = dict.fromkeys(("dependents", "heads"), (_REAL, ["words", len(weight)]))
    return graph.model("relations", factors, {"relations": _WHOLE})
