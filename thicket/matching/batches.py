"""Many candidates against one question, a batch at a time and on several cores."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from ..compiled import stop_interpreting
from ..graph import Thicket
from .match import measure_parts
from .parts import Batch
from .records import MEASURES, Query

_BATCH_WORDS = 3_000  # The copy of so many candidates' words stays in the processor's cache.
_WAITING = 2  # Batches for each helper: one at work, and one to follow without a pause.
_PAIRS_INTERPRETED = 300_000  # Of words. More would only delay the compiling.


def measure(query: Query, passages: Iterable[Thicket], threads: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """The `totals` and the `overlap` of every part of every passage. None depends on the other passages.

    The matcher holds no lock, so helpers match one batch while this thread takes the next from `passages`.
    """
    results: list[Future | tuple] = [(np.empty((0, MEASURES)), np.empty(0))]
    pending, pairs = list[Future](), 0
    with ThreadPoolExecutor(max(threads - 1, 1)) as helpers:
        for batch in _batches(passages):
            pairs += len(query.words) * len(batch.words)
            if pairs > _PAIRS_INTERPRETED:
                stop_interpreting()
            job = query, batch, 0, len(batch.bounds)
            pending = [each for each in pending if not each.done()]
            if len(batch.words) >= _BATCH_WORDS and len(pending) < _WAITING * (threads - 1):
                pending.append(helpers.submit(measure_parts, *job))
                results.append(pending[-1])
            else:
                results.append(measure_parts(*job)[:2])
    rows = [each.result()[:2] if isinstance(each, Future) else each for each in results]
    totals, overlaps = map(np.concatenate, zip(*rows, strict=True))
    return totals, overlaps


def _batches(passages: Iterable[Thicket]) -> Iterator[Batch]:
    batch, words = [], 0
    for passage in passages:
        batch.append(passage)
        if (words := words + len(passage)) >= _BATCH_WORDS:
            yield Batch.of(batch)
            batch, words = [], 0
    if words:
        yield Batch.of(batch)
