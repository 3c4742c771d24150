"""What passages are like, whatever the question: an answer tells, while chat asks, thanks and says "I"."""

import numpy as np

from ..graph import Function
from ..graph.labels import UPOS
from ..matching.forest import TERMS, UNITS, WORDS, Forest
from ..meaning.words import stem_key

_FIRST_PERSON = [stem_key(word) for word in ("i", "me", "my")]
_QUESTION_MARK = stem_key("?")
_NAME, _NUMBER = UPOS.index("PROPN"), UPOS.index("NUM")


def style_counts(forest: Forest) -> dict[str, np.ndarray]:
    """Counts of words, one for each passage."""
    (words, terms, _, _, units, _, _), bounds = forest

    def total(values: np.ndarray, table: int) -> np.ndarray:
        return np.diff(np.concatenate([[0], np.cumsum(values)])[bounds[:, table]])

    sizes = np.diff(bounds[:, WORDS])
    keys = terms["key"][words["term"] + np.repeat(bounds[:-1, TERMS], sizes)]
    unit_sizes = np.diff(units["end"] + np.repeat(bounds[:-1, WORDS], np.diff(bounds[:, UNITS])), prepend=0)
    return {
        "words": sizes,
        "asking": total(unit_sizes * (units["function"] == Function.ASKS), UNITS),
        "courteous": total(unit_sizes * (units["function"] > Function.ASKS), UNITS),
        "question marks": total(terms["key"] == _QUESTION_MARK, TERMS),
        "first person": total(np.isin(keys, _FIRST_PERSON), WORDS),
        "names and numbers": total((words["upos"] == _NAME) | (words["upos"] == _NUMBER), WORDS),
    }
