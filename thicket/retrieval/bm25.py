"""BM25 over stems, from rank-bm25's statistics inverted into postings, so that a query reads only its words.

The scores equal those of rank-bm25's `BM25Plus` with `delta=0`. That is plain BM25 with the idf
log((N + 1) / n), which stays positive where Okapi's turns zero or negative, as it does in any tiny corpus.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from unicodedata import normalize

import numpy as np
from rank_bm25 import BM25Plus

from ..discourse.questions.mail import asked_text
from ..meaning.words import stem
from ..settings import K1, B
from .hybrid import best

POSTING = np.dtype([("position", "<u4"), ("count", "<u4"), ("length", "<u4")])

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_STOP_WORDS = frozenset(
    """a about also am an and any are as at be because been being but by can could did do does doing for
    from had has have having he her here him his how i i'd i'll i'm i've if in into is it it's its me my
    of on or our she should so some such than that that's the their them then there these they this those
    to was we were what when where which who whom why will with would you you're your""".split()
)
_stem = lru_cache(maxsize=1 << 15)(stem)


def bm25_tokens(text: str) -> list[str]:
    """Lower-case Snowball stems, without the commonest function words."""
    words = _WORD.findall(normalize("NFC", text.casefold()).replace("’", "'"))
    return [_stem(word) for word in words if word not in _STOP_WORDS]


def invert(texts: Sequence[str], first: int = 0) -> tuple[dict[str, np.ndarray], int]:
    """Each stem's postings, with positions counted from `first`, and the number of tokens in all."""
    if not texts:
        return {}, 0
    statistics = BM25Plus(map(bm25_tokens, texts))
    rows = defaultdict(list)
    for position, (counts, length) in enumerate(
        zip(statistics.doc_freqs, statistics.doc_len, strict=True), first
    ):
        for term, count in counts.items():
            rows[term].append((position, count, length))
    return {term: np.array(postings, POSTING) for term, postings in rows.items()}, sum(statistics.doc_len)


class Bm25:
    """The ranking, over postings that a subclass keeps."""

    size: int  # Passages.
    tokens: int

    def postings(self, term: str) -> np.ndarray:
        raise NotImplementedError

    def search(self, question: str, depth: int) -> list[tuple[int, float]]:
        """Positions and scores of the best passages that hold a stem of the question; ties in order."""
        scores = self.all_scores(question)
        hits = best(scores, depth, floor=0)
        return list(zip(hits.tolist(), scores[hits].tolist(), strict=True))

    def scores(self, question: str, positions: Sequence[int]) -> list[float]:
        return self.all_scores(question)[list(positions)].tolist()

    def all_scores(self, question: str) -> np.ndarray:
        """A signature or a quoted reply in the question counts for nothing."""
        scores = np.zeros(self.size)
        for term, repeats in Counter(bm25_tokens(asked_text(question))).items():
            postings = self.postings(term)
            if len(postings):
                weight = repeats * math.log((self.size + 1) / len(postings)) * (K1 + 1)
                damping = K1 * (1 - B) + K1 * B * self.size / self.tokens * postings["length"]
                scores[postings["position"]] += weight * postings["count"] / (postings["count"] + damping)
        return scores


class FirstStage(Bm25):
    """In memory, and safe from several threads."""

    def __init__(self, texts: Iterable[str]) -> None:
        passages = list(texts)
        self.size = len(passages)
        self._postings, self.tokens = invert(passages)

    def postings(self, term: str) -> np.ndarray:
        return self._postings.get(term, np.empty(0, POSTING))
