"""An explainable re-ranker for long, multi-sentence questions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import FormatError, InputError, LimitError, ModelError, StoreError, ThicketError

if TYPE_CHECKING:
    from .graph import Thicket
    from .ranking.explanation import Explanation
    from .ranking.reranker import Reranker
    from .ranking.result import Result
    from .ranking.weights import Weights

__all__ = [
    "Explanation",
    "FormatError",
    "InputError",
    "LimitError",
    "ModelError",
    "Reranker",
    "Result",
    "StoreError",
    "Thicket",
    "ThicketError",
    "Weights",
]

# Imported at first use, so that `--help` does not wait for numba.
_HOMES = {
    "Explanation": ".ranking.explanation",
    "Reranker": ".ranking.reranker",
    "Result": ".ranking.result",
    "Thicket": ".graph",
    "Weights": ".ranking.weights",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
