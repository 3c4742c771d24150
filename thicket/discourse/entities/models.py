"""What nouns and names denote: the lexicon and classifiers of docs/models/analysis.md."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ...graph import Parse
from ...meaning.words import word_vectors
from ...settings import MODELS
from ...syntax.linear import model_arrays

NAME_TYPES = ("other", "person", "organization", "place")
_SURE_GENDER = 1.0  # Log-odds.


def lines(array: np.ndarray) -> list[str]:
    """The strings that a model file keeps as UTF-8 bytes."""
    return array.tobytes().decode().split("\n")


class Example(NamedTuple):
    features: list[str]
    lemmas: tuple[str, ...]  # Their mean word vector joins the features.

    def vector(self) -> np.ndarray:
        return word_vectors(self.lemmas).mean(axis=0)


class _Classifier:
    """Linear in string features and a word vector. The last row of weights is the bias."""

    def __init__(self, arrays: dict[str, np.ndarray], name: str) -> None:
        self._rows = {feature: row for row, feature in enumerate(lines(arrays[f"{name}_features"]))}
        self._weights = arrays[f"{name}_weights"].astype(np.float32)
        self._dense = self._weights[len(self._rows) : -1]

    def scores(self, example: Example) -> np.ndarray:
        rows = [self._rows[feature] for feature in example.features if feature in self._rows]
        return self._weights[[*rows, -1]].sum(axis=0) + example.vector() @ self._dense


class _Models(NamedTuple):
    nouns: dict[str, str]
    names: _Classifier
    genders: _Classifier


@cache
def _models() -> _Models:
    arrays = model_arrays(MODELS / "discourse" / "entities.npz")
    classes = lines(arrays["classes"])
    nouns = dict(
        zip(lines(arrays["nouns"]), (classes[n] for n in arrays["noun_classes"].tolist()), strict=True)
    )
    return _Models(nouns, _Classifier(arrays, "name"), _Classifier(arrays, "gender"))


@cache
def noun_classes() -> dict[str, str]:
    """WordNet's broad class of each noun, such as "artifact". A name's is capitalised: "Location"."""
    return _models().nouns


def name_head(parse: Parse, name: range) -> int:
    return next(word for word in name if parse.heads[word] not in name)


def name_example(parse: Parse, name: range, classes: dict[str, str]) -> Example:
    lemmas = parse.lemmas[name.start : name.stop]
    head = name_head(parse, name)
    governor, written = parse.heads[head], parse.quote(name.start, name.stop)
    before = parse.lemmas[name.start - 1] if name.start else ""
    after = parse.lemmas[name.stop] if name.stop < len(parse) else ""
    above = parse.lemmas[governor] if governor >= 0 else ""
    relation, size = parse.deprels[head], min(len(name), 4)
    shape = "upper" if written.isupper() else "lower" if written.islower() else "title"
    features = [
        f"first {lemmas[0]}",
        f"last {lemmas[-1]}",
        f"ending {lemmas[-1][-3:]}",
        f"first class {classes.get(lemmas[0])} {size > 1}",
        f"last class {classes.get(lemmas[-1])} {size > 1}",
        f"head class {classes.get(parse.lemmas[head])}",
        f"whole class {classes.get(' '.join(lemmas))} {size > 1}",
        f"shape {shape} {size} {written.replace(' ', '').isalpha()}",
        f"joined {parse.deprels[name[-1]] == 'flat'} {parse.xpos[head]}",
        f"before {before}",
        f"after {after}",
        f"relation {relation}",
        f"governor {relation} {above}",
        f"governor class {relation} {classes.get(above)}",
    ]
    return Example(features, lemmas)


def gender_example(first_name: str) -> Example:
    return Example([f"ending {first_name[-size:]}" for size in (1, 2, 3)] + [first_name], (first_name,))


def name_types(parse: Parse, names: Sequence[range]) -> list[str]:
    """One of `NAME_TYPES` for each name. All occurrences of one name vote together."""
    models = _models()
    votes: dict[tuple[str, ...], np.ndarray] = {}
    for name in names:
        example = name_example(parse, name, models.nouns)
        votes[example.lemmas] = votes.get(example.lemmas, 0) + models.names.scores(example)
    return [NAME_TYPES[votes[parse.lemmas[name.start : name.stop]].argmax()] for name in names]


@lru_cache(maxsize=10_000)
def name_gender(first_name: str) -> str:
    """The pronoun that usually goes with a lower-case name, "he" or "she", or "" if that is unclear."""
    (odds,) = _models().genders.scores(gender_example(first_name))
    return "she" if odds > _SURE_GENDER else "he" if odds < -_SURE_GENDER else ""
