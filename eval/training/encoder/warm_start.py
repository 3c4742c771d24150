"""Reading the word tower's layers back from an exported graph, so that tuning can go on from them."""

from collections.abc import Iterator
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from thicket.compression import zstd

from .network import WordTower


def _tower_constants(path: Path) -> Iterator[Tensor]:
    """Those of the word tower's layers, in the order in which `export` wrote them."""
    graph, needed = onnx.load_from_string(zstd.decompress(path.read_bytes())).graph, {"words"}
    for node in reversed(graph.node):
        if needed.intersection(node.output):
            needed.update(node.input)
    arrays = [
        torch.tensor(numpy_helper.to_array(c)) for c in graph.initializer if c.name in needed and c.dims
    ]
    _table, first, *_ = (place for place, array in enumerate(arrays) if array.dtype == torch.int8)
    return iter(arrays[first - 1 :])


@torch.no_grad()
def warm_start(tower: WordTower, path: Path) -> None:
    """The head starts afresh."""
    constants = _tower_constants(path)
    for module in tower.layers.modules():
        if isinstance(module, nn.Linear):
            levelling, rows, scales = next(constants), next(constants), next(constants)
            module.weight.copy_((rows * scales).T * levelling)
        elif isinstance(module, nn.LayerNorm):
            module.weight.copy_(next(constants))
        else:
            continue
        module.bias.copy_(next(constants))
