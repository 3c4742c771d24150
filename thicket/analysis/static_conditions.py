"""Condition vectors and weights for `--encoder none`, from a small graph network over the thicket."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..graph import Thicket
from ..graph.tables import WEIGHT_STEP, frozen, labels_of, weight_steps
from ..graph.vectors import CODE_BYTES, SENSE_BYTES, condition_codes
from ..interruption import checkpoint
from ..meaning.words import CONDITIONS_FILE, word_vectors
from ..onnx_models import open_session
from .embedding import with_static_vectors


@cache
def _session() -> Any:
    return open_session(CONDITIONS_FILE, "cpu")


def network_inputs(words: np.ndarray, lemmas: list[str]) -> dict[str, np.ndarray]:
    """For one part's rows of the word table. A neighbour is a row's number plus 1, or 0 for none."""
    places = np.arange(len(words))
    heads = np.where(words["head"] != 0, places + words["head"], -1)
    neighbours = np.column_stack([places - 1, places + 1, heads])
    return {
        "labels": np.column_stack([labels_of(words), words["weight"] * WEIGHT_STEP / 3]).astype(np.float32),
        "tags": np.column_stack([words["upos"], words["xpos"], words["deprel"]]).astype(np.int64),
        "vectors": word_vectors([lemmas[term] for term in words["term"].tolist()]),
        "neighbours": np.where(neighbours < len(words), neighbours + 1, 0).clip(min=0),
    }


def with_conditions(thicket: Thicket) -> Thicket:
    """For a thicket that has the static table's vectors and weights. Each part is read alone."""
    own, lemmas = thicket.tables, thicket.lemma_lines.decode().split("\n")
    words, codes = own.words.copy(), own.word_vectors.reshape(-1, CODE_BYTES).copy()
    for part in thicket.parts:
        checkpoint()
        rows = slice(part.start, part.stop)
        (outputs,) = _session().run(None, network_inputs(own.words[rows], lemmas))
        codes[rows, SENSE_BYTES:] = condition_codes(outputs[:, :-1] * (words["kind"][rows, None] > 0))
        words["weight"][rows] = weight_steps(outputs[:, -1])
    return replace(thicket, tables=frozen(*own._replace(words=words, word_vectors=codes.ravel())))


def without_encoder(thicket: Thicket) -> Thicket:
    """The same analysis under `--encoder none`."""
    return with_conditions(with_static_vectors(thicket))
