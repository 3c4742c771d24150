"""Many candidates against one question, a batch at a time and on several cores."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from ..compiled import stop_interpreting
from ..graph import Thicket
from ..threads import helped_map
from .match import measure_parts
from .parts import Batch
from .records import MEASURES, Query

_BATCH_WORDS = 3_000  # The copy of so many candidates' words stays in the processor's cache.
_PAIRS_INTERPRETED = 300_000  # Of words. More would only delay the compiling.


def measure(query: Query, passages: Iterable[Thicket], threads: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """The `totals` and the `overlap` of every part of every passage. None depends on the other passages.

    The matcher holds no lock, so helpers match one batch while this thread takes the next from `passages`.
    """
    batches = _batches(passages, len(query.words))
    if (first := next(batches, None)) is None:
        return np.empty((0, MEASURES)), np.empty(0)

    def match(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        return measure_parts(query, batch, 0, len(batch.bounds))[:2]

    alone = len(first.words) < _BATCH_WORDS
    with helped_map(match, chain([first], batches), 1 if alone else threads) as results:
        totals, overlaps = map(np.concatenate, zip(*results, strict=True))
    return totals, overlaps


def _batches(passages: Iterable[Thicket], question_words: int) -> Iterator[Batch]:
    batch, words, pairs = [], 0, 0
    for passage in passages:
        batch.append(passage)
        if (pairs := pairs + question_words * len(passage)) > _PAIRS_INTERPRETED:
            stop_interpreting()
        if (words := words + len(passage)) >= _BATCH_WORDS:
            yield Batch.of(batch)
            batch, words = [], 0
    if words:
        yield Batch.of(batch)
