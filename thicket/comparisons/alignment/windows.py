"""Long texts are aligned a few sentences at a time, so cost grows with length, not with its square."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from ...graph import Thicket
from ...meaning.idf import default_idf
from .lexicon import Words

_FIRST_WORDS = 200
_SECOND_WORDS = 400


@lru_cache(maxsize=4)
def sentence_words(thicket: Thicket, sentences: tuple[int, ...]) -> Words:
    return Words(thicket, [word for number in sentences for word in thicket.parse.sentences[number]])


def _runs(thicket: Thicket) -> Iterator[tuple[int, ...]]:
    sentences, first = thicket.parse.sentences, 0
    for number, sentence in enumerate(sentences):
        if number > first and sentence.stop - sentences[first].start > _FIRST_WORDS:
            yield tuple(range(first, number))
            first = number
    yield tuple(range(first, len(sentences)))


def _profiles(thicket: Thicket, stems: np.ndarray) -> Any:
    """A sparse row of unit length for each sentence: the IDFs of its stems."""
    from scipy.sparse import csr_array

    cells = thicket.parse.sentence_of, np.searchsorted(stems, thicket.keys)
    shape = len(thicket.parse.sentences), len(stems)
    rows = csr_array((default_idf().of(thicket) + 0.01, cells), shape)
    return rows.multiply(1 / np.sqrt(rows.power(2).sum(1))[:, None]).tocsr()


def _shortlist(cosines: np.ndarray, lengths: np.ndarray) -> tuple[int, ...]:
    """Each row's best sentence, then each one's second best, and so on until the window is full."""
    chosen: set[int] = set()
    room = _SECOND_WORDS
    while room > 0 and cosines.max() >= 0:
        for row in cosines:
            if room > 0 and row[best := int(row.argmax())] >= 0:
                chosen.add(best)
                room -= lengths[best]
                cosines[:, best] = -1
    return tuple(sorted(chosen))


def windows(first: Thicket, second: Thicket, taken: np.ndarray) -> Iterator[tuple[Words, Words]]:
    """Each run of the first text's sentences, with all of a short second text or the likest of a long one.

    The caller marks the second text's linked words in `taken` as it goes; their sentences then rank lower.
    """
    if not len(first) or not len(second):
        return
    sentences = second.parse.sentences
    if len(second) <= _SECOND_WORDS:
        for run in _runs(first):
            yield sentence_words(first, run), sentence_words(second, tuple(range(len(sentences))))
        return
    stems = np.union1d(first.tables.terms["key"], second.tables.terms["key"])
    ours, theirs = _profiles(first, stems), _profiles(second, stems).T.tocsr()
    starts, lengths = np.array([(sentence.start, len(sentence)) for sentence in sentences]).T
    for run in _runs(first):
        free = (np.add.reduceat(~taken, starts) / lengths) ** 0.25  # A few stray links rule no sentence out.
        cosines = ((ours[run[0] : run[-1] + 1] @ theirs).toarray() + 1e-6) * free
        yield sentence_words(first, run), sentence_words(second, _shortlist(cosines, lengths))
