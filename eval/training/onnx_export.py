"""A trained network as an ONNX graph, with int8 weights."""

from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from onnx import helper
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn


def export_onnx(
    network: nn.Module,
    inputs: dict[str, Tensor],
    axes: dict[str, dict[int, str]],
    path: Path,
    int8: Sequence[str],
) -> None:
    """`axes` names the input axes whose length varies, and `int8` the kinds of operator to quantize."""
    example = tuple(inputs.values())
    torch.onnx.export(
        network.eval(), example, path, input_names=list(inputs), dynamic_axes=axes, dynamo=False
    )
    if int8:
        # Seven bits: without VNNI, x86 adds eight-bit products in 16 bits, which can overflow.
        quantize_dynamic(path, path, per_channel=True, reduce_range=True, op_types_to_quantize=list(int8))


def map_over_sequences(path: Path) -> None:
    """Rewrite a graph for `run_each`: it then takes a list for each input, and runs on each item alone."""
    model = onnx.load(path)
    inputs, outputs = (
        [helper.make_tensor_sequence_value_info(v.name, v.type.tensor_type.elem_type, None) for v in values]
        for values in (model.graph.input, model.graph.output)
    )
    body = onnx.compose.add_prefix_graph(model.graph, "one.")
    node = helper.make_node("SequenceMap", [v.name for v in inputs], [v.name for v in outputs], body=body)
    model.graph.CopyFrom(helper.make_graph([node], "each", inputs, outputs))
    onnx.save(model, path)
