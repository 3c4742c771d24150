"""A trained network as an ONNX graph, with int8 weights."""

from collections.abc import Sequence
from pathlib import Path

import torch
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
