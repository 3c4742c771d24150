"""An ONNX graph written operator by operator, where an exported one would be slower."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from torch import Tensor

# Without VNNI, x86 adds pairs of products in 16 bits. Weights of 7 bits cannot overflow there.
LARGEST_WEIGHT = 63
_FUSED = ("DynamicQuantizeLSTM", "DynamicQuantizeMatMul", "MultiHeadAttention", "FastGelu")


class Graph:
    """Every value is known by its name."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def constant(self, value: object) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def apply(self, operator: str, *inputs: object, name: str = "", **attributes: object) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        name, domain = name or f"v{len(self.nodes)}", "com.microsoft" if operator in _FUSED else ""
        self.nodes.append(helper.make_node(operator, names, [name], None, None, domain, None, **attributes))
        return name

    def model(
        self, name: str, inputs: Mapping[str, tuple[int, Any]], outputs: Mapping[str, int]
    ) -> onnx.ModelProto:
        """Each input has a type and a shape, and each output a type."""
        given = [helper.make_tensor_value_info(value, *kind) for value, kind in inputs.items()]
        made = [helper.make_tensor_value_info(value, kind, None) for value, kind in outputs.items()]
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        graph = helper.make_graph(self.nodes, name, given, made, self.constants)
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)


def quantized(matrix: Tensor, largest: int = LARGEST_WEIGHT) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and what to multiply each row by."""
    rows = matrix.detach().numpy()
    scales = np.abs(rows).max(-1).clip(min=1e-9) / largest
    return np.round(rows / scales[..., None]).astype(np.int8), scales
