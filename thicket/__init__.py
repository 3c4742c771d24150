"""An explainable re-ranker for long, multi-sentence questions."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import telemetry
from .errors import FormatError, InputError, LimitError, ModelError, StoreError, ThicketError
from .moved import MovedModules

if TYPE_CHECKING:
    from .comparisons.alignment import Link, align
    from .comparisons.rhetoric_map import RhetoricMap, rhetoric_map
    from .explain import Explanation
    from .explain.generalization import CommonPhrase, CommonSubgraph, common_subgraph, generalize
    from .graph import Thicket
    from .reranker import Reranker
    from .result import Result
    from .retriever import Retriever
    from .scoring.weights import Weights

__all__ = [
    "CommonPhrase",
    "CommonSubgraph",
    "Explanation",
    "FormatError",
    "InputError",
    "LimitError",
    "Link",
    "ModelError",
    "Reranker",
    "Result",
    "Retriever",
    "RhetoricMap",
    "StoreError",
    "Thicket",
    "ThicketError",
    "Weights",
    "align",
    "common_subgraph",
    "generalize",
    "rhetoric_map",
]

telemetry.switch_off()  # Here, because every process of ours, a worker too, imports this first.
sys.meta_path.insert(0, MovedModules())

# Imported at first use, so that `--help` does not wait for numba.
_HOMES = {
    "CommonPhrase": ".explain.generalization",
    "CommonSubgraph": ".explain.generalization",
    "Explanation": ".explain",
    "Link": ".comparisons.alignment",
    "Reranker": ".reranker",
    "Result": ".result",
    "Retriever": ".retriever",
    "RhetoricMap": ".comparisons.rhetoric_map",
    "Thicket": ".graph",
    "Weights": ".scoring.weights",
    "align": ".comparisons.alignment",
    "common_subgraph": ".explain.generalization",
    "generalize": ".explain.generalization",
    "rhetoric_map": ".comparisons.rhetoric_map",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
