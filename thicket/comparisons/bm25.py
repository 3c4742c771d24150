"""`--method bm25`: BM25 of one pair, with the general IDF table in place of a collection's statistics."""

import numpy as np

from ..graph import Thicket
from ..meaning.idf import default_idf
from ..settings import K1, B

TYPICAL_LENGTH = 40  # Content words. It stands for the collection's mean, on which a score may not depend.


def similarity(question: Thicket, passage: Thicket) -> float:
    """As a share of the score that no passage can exceed."""
    query, terms = question.keys[question.content], np.sort(passage.keys[passage.content])
    counts = np.searchsorted(terms, query, "right") - np.searchsorted(terms, query, "left")
    saturated = counts / (counts + K1 * (1 - B + B * len(terms) / TYPICAL_LENGTH))
    idf = default_idf().of_keys(query)
    return float(idf @ saturated / max(idf.sum(), 1e-9))
