"""How much each word of a question matters, from the word itself and from its place in the thicket."""

import numpy as np

from ..graph import Mark, Role, Thicket, WordKind
from ..graph.labels import LABELS, UPOS
from ..graph.tables import WEIGHT_STEP, labels_of
from ..meaning.idf import Idf

EARLY_WORDS = 40  # Over this many words, the weight of being early falls by a factor of e.
_COMMON = 0.4  # Below this IDF a word is among the few hundred commonest.
_TAGS = {"name": "PROPN", "noun": "NOUN", "verb": "VERB", "adverb": "ADV", "number": "NUM", "pronoun": "PRON"}
SALIENCE = (
    *("encoder", "log idf", "idf", "not common", "repeats", "early", "late", "function word", "focus"),
    *("nucleus", "root", "modifier", "degree", *_TAGS, *LABELS),
)
# The weights under which the encoder was tuned. It saw no courtesies.
TUNED = np.array([{"encoder": 1, "log idf": 1, "courtesy": -4}.get(name, 0) for name in SALIENCE])


def salience_features(question: Thicket, idf: Idf) -> np.ndarray:
    """A row for each word, and a column for each name in `SALIENCE`."""
    words, units, edges = question.tables.words, question.tables.units, question.tables.edges
    positions, idfs = np.arange(len(words)), idf.of(question)
    dependents = edges["head"] + edges["dependent"]
    columns = [
        words["weight"] * WEIGHT_STEP,
        np.log(idfs + 0.1),
        idfs,
        2 * np.minimum(idfs, _COMMON),
        np.log(np.bincount(words["term"])[words["term"]]),
        np.exp(-positions / EARLY_WORDS),
        np.exp(-positions[::-1] / EARLY_WORDS),
        words["kind"] == WordKind.FUNCTION,
        words["marks"] & int(Mark.FOCUS) > 0,
        units["satellite"][np.searchsorted(units["end"], positions, "right")] == 0,
        words["head"] == 0,
        np.bincount(dependents[edges["role"] == Role.NOMINAL], minlength=len(words)) > 0,
        np.log1p(np.bincount(np.concatenate([edges["head"], dependents]), minlength=len(words))),
        *(words["upos"] == UPOS.index(tag) for tag in _TAGS.values()),
    ]
    return np.column_stack([*columns, labels_of(words)])


def word_weights(question: Thicket, features: np.ndarray, salience: np.ndarray) -> np.ndarray:
    """A softmax over the words that are not punctuation."""
    logits = (features * salience).sum(1)
    weights = np.exp(logits - logits.max(initial=-np.inf)) * (question.tables.words["kind"] > 0)
    return weights / (weights.sum() or 1)
