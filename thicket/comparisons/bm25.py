"""`--method bm25`: BM25 of one pair, with the general rarity table in place of a collection's statistics."""

import numpy as np

from ..graph import Thicket
from ..meaning.idf import default_rarity
from ..retrieval.bm25 import K1, B

TYPICAL_LENGTH = 40  # Content words. It stands for the collection's mean, on which a score may not depend.


def _content_keys(thicket: Thicket) -> np.ndarray:
    terms = thicket.tables.terms[thicket.tables.words["term"]]
    return terms["key"][terms["pieces"] > 0]


def similarity(question: Thicket, passage: Thicket) -> float:
    """As a share of the score that no passage can exceed."""
    asked, given = _content_keys(question), np.sort(_content_keys(passage))
    counts = np.searchsorted(given, asked, "right") - np.searchsorted(given, asked, "left")
    saturated = counts / (counts + K1 * (1 - B + B * len(given) / TYPICAL_LENGTH))
    rarity = default_rarity().of_keys(asked)
    return float(rarity @ saturated / max(rarity.sum(), 1e-9))
