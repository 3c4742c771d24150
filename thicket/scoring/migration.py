"""Weights files of format 1, which weighed each of 42 features twice: at a short and a long question."""

from statistics import fmean
from typing import Any

from ..settings import DEFAULT_ENCODER

# Each feature that still measures the same thing, with its name today.
_SURVIVORS = {
    "subgraph weight": "subgraph",
    "opening": "opening",
    "word pairs": "order",
    "filler": "answer type",
    "other polarity": "polarity",
    "other name or number": "name",
}
_RENAMED_SALIENCE = {"rarity": "idf", "asking unit": "asked"}
_GONE_SALIENCE = ("vector length", "asking sentence")
_VECTOR_WORDS = ("paragraph", "vector")


def from_format_1(
    old: dict[str, Any], shipped: dict[str, dict[str, Any]]
) -> tuple[dict[str, Any], list[str]]:
    """The file's content laid over that of the `shipped` weights for its encoder, and the names now gone."""
    features = {name: fmean(pair) for name, pair in old["evidence"].items()}
    with_encoder = any(weight and name.endswith(_VECTOR_WORDS) for name, weight in features.items())
    new = shipped[DEFAULT_ENCODER if with_encoder else "none"]
    # A weight of 0 is the bound of its sign, not a finding: the shipped one stands in, so a conflict costs.
    kept = {_SURVIVORS[name]: weight for name, weight in features.items() if name in _SURVIVORS and weight}
    salience = {
        _RENAMED_SALIENCE.get(name, name): weight
        for name, weight in old["salience"].items()
        if name not in _GONE_SALIENCE
    }
    changes = {
        "features": new["features"] | kept,
        "topic": salience | {name: new["topic"][name] for name in ("function word", "courtesy")},
        "compatibility": old["compatibility"],
    }
    gone = [name for name in features if name not in _SURVIVORS] + list(_GONE_SALIENCE)
    return new | changes | ({"idf": old["rarity"]} if "rarity" in old else {}), gone
