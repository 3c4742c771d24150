"""An explainable re-ranker for long, multi-sentence questions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import FormatError, InputError, LimitError, ModelError, StoreError, ThicketError

if TYPE_CHECKING:
    from .graph import Thicket
    from .matching.alignment import Link, align
    from .matching.generalization import CommonPhrase, generalize
    from .matching.rhetoric_map import RhetoricMap, rhetoric_map
    from .matching.subgraph import CommonSubgraph, common_subgraph
    from .ranking.explanation import Explanation
    from .ranking.reranker import Reranker
    from .ranking.result import Result
    from .ranking.weights import Weights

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

# Imported at first use, so that `--help` does not wait for numba.
_HOMES = {
    "CommonPhrase": ".matching.generalization",
    "CommonSubgraph": ".matching.subgraph",
    "Explanation": ".ranking.explanation",
    "Link": ".matching.alignment",
    "Reranker": ".ranking.reranker",
    "Result": ".ranking.result",
    "RhetoricMap": ".matching.rhetoric_map",
    "Thicket": ".graph",
    "Weights": ".ranking.weights",
    "align": ".matching.alignment",
    "common_subgraph": ".matching.subgraph",
    "generalize": ".matching.generalization",
    "rhetoric_map": ".matching.rhetoric_map",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
