"""How much each term of a question matters, from the word itself and from its place in the thicket."""

import numpy as np

from ..graph import Function, Mark, Role, Thicket
from ..graph.labels import UPOS
from ..meaning.idf import Rarity
from ..meaning.words import vector_lengths
from .catalogue import SALIENCE

OPENING_WORDS = 40  # Over this many words, the weight of being early falls by a factor of e.


def salience_features(question: Thicket, rarity: Rarity) -> np.ndarray:
    """A row for each term, a column for each name in `SALIENCE`."""
    words, terms, pieces, _, units, edges, _ = question.tables
    term_of, positions = words["term"], np.arange(len(words))

    def most(values: np.ndarray) -> np.ndarray:
        result = np.zeros(len(terms))
        np.maximum.at(result, term_of, values)
        return result

    def count(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(term_of[chosen], minlength=len(terms))

    unit_of = units[np.searchsorted(units["end"], positions, "right")]
    asks, sentence_of = unit_of["function"] == Function.ASKS, np.cumsum(words["opens"])
    focus, dependents = np.flatnonzero(words["marks"] & Mark.FOCUS), edges["head"] + edges["dependent"]
    rarities, repeats = rarity.of_keys(terms["key"]), count(positions).clip(min=1)
    columns = {
        "rarity": rarities,
        "not common": 2 * np.minimum(rarities, 0.4),
        "repeats": np.log(repeats),
        "early": most(np.exp(-positions / OPENING_WORDS)),
        # The static vectors were trained to be summed, so a word that matters has a long one.
        "vector length": np.log(vector_lengths(terms["pieces"], pieces).clip(2, 30)) - 2,
        "name": most(words["upos"] == UPOS.index("PROPN")),
        "adverb": most(words["upos"] == UPOS.index("ADV")),
        "asking sentence": most(np.isin(sentence_of, sentence_of[asks])),
        "asking unit": most(asks),
        "focus": count(np.concatenate([focus, focus + words["head"][focus]])) > 0,
        "nucleus": most(unit_of["satellite"] == 0),
        "root": most(words["head"] == 0),
        "modifier": count(dependents[edges["role"] == Role.NOMINAL]) > 0,
        "degree": np.log1p((count(edges["head"]) + count(dependents)) / repeats),
    }
    return np.column_stack([columns[name] for name in SALIENCE])


def weigh(features: np.ndarray, content: np.ndarray, salience: np.ndarray) -> np.ndarray:
    """Weights that add up to 1 over the content terms."""
    weights = np.exp((features * salience).sum(1)) * content
    return weights / max(weights.sum(), 1e-12)
