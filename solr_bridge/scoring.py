"""The model behind two bounded queues, so that an indexed request never waits for a cold one."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from thicket.integrations.notes import Notes

from .metrics import Metrics
from .queues import Queue, Steps, result

if TYPE_CHECKING:
    from thicket import Reranker, Result
    from thicket.graph import Thicket

T = TypeVar("T")

# Characters of passages in one step, after which a smaller job goes first. Matching is far the cheaper.
_ANALYSIS_STEP, _SCORING_STEP = 4_000, 64_000
_SMALL_STEPS = 8
_SCORING_AGEING = 2_000_000  # Characters a second: under load, ordinary searches keep nearly their order.
_CHARACTERS_A_TEXT = 32  # What even an empty text costs.
_QUESTION_CHARACTERS = 1_000  # Matching grows with the question: so many count the passages once more.
_TEXTS_AT_ONCE = 1_000
_log = logging.getLogger(__name__)


class Ranked(NamedTuple):
    position: int
    score: float
    notes: dict[str, Any]


class Scorer:
    """Every `until` is a `time.monotonic()` reading, past which the call raises `Unranked`.

    So it does when `gone`, a future that ends when the client leaves, is done.
    """

    def __init__(self, reranker: Reranker, queue: int, metrics: Metrics) -> None:
        self.reranker = reranker
        self._metrics = metrics
        self._analysis = Queue("analysis", queue, _SMALL_STEPS * _ANALYSIS_STEP, metrics)
        self._scoring = Queue("scoring", queue, _SMALL_STEPS * _SCORING_STEP, metrics, _SCORING_AGEING)
        self._loading: Future[None] | None = None

    def unready(self) -> str | None:
        """Why a small request would fail now. Starts loading the model, and again after a failure."""
        loading = self._loading
        failure = loading.exception() if loading and loading.done() else None
        if (loading is None or failure) and not self._scoring.full:
            self._loading = self._scoring.submit(_one_step(self._load))
        if failure:
            return str(failure)
        if not (loading and loading.done()):
            return "The model is loading."
        full = [queue.name for queue in (self._analysis, self._scoring) if queue.full]
        return f"The {full[0]} queue is full." if full else None

    def thickets(
        self,
        texts: Sequence[str],
        until: float,
        stored: Callable[[list[str]], dict[str, bytes]] | None = None,
        gone: Future[None] | None = None,
    ) -> list[Thicket]:
        """`stored` fetches what Solr keeps for some texts.

        Without `gone`, analysis that is late goes on: the next search is likely to meet the same texts.
        """
        analyser = self.reranker.analyser

        def steps() -> Steps[list[Thicket]]:
            found: dict[str, Thicket] = {}
            for batch, left in _in_steps(missing, _ANALYSIS_STEP):
                found.update(zip(batch, analyser.analyse(batch), strict=True))
                yield left
            known = iter(analyser.analyse([text for text in texts if text not in found]))
            return [found[text] if text in found else next(known) for text in texts]

        if not (missing := self._missing(texts, stored)):
            return analyser.analyse(texts)
        if gone:
            return self._analysis.run(steps(), _size(missing), until, gone)
        return result(self._analysis.submit(steps(), _size(missing)), until)

    def question(self, text: str) -> Future[Thicket]:
        return self._scoring.submit(_one_step(lambda: self.reranker.analyser.questions([text])[0]))

    def run(self, job: Callable[[], T], until: float, characters: int = 0) -> T:
        """For work on so many characters of analysed passages, which is dropped if its turn is too late."""
        return self._scoring.run(_one_step(job), characters, until)

    def ranking(
        self,
        question: str,
        texts: Sequence[str],
        top_k: int | None,
        min_score: float | None,
        notes: Notes,
        until: float,
        gone: Future[None],
    ) -> list[Ranked]:
        """Best first. Only scores, and the results to be noted, are held between steps."""
        reranker, weight = self.reranker, 1 + len(question) // _QUESTION_CHARACTERS
        if self._missing(texts):
            queue, step, weight = self._analysis, _ANALYSIS_STEP, 1
        else:
            queue, step = self._scoring, _SCORING_STEP // weight
        # An explanation costs about as much as a step, and a span a quarter of that.
        noting = len(texts[:top_k]) * step * weight * (4 * notes.explanation + notes.span) // 4

        def steps() -> Steps[list[Ranked]]:
            asked, start = reranker.analyser.questions([question])[0], 0
            best: list[tuple[Ranked, Result | None]] = []
            for batch, left in _in_steps(texts, step):
                for each in reranker.rerank(asked, batch, min_score=min_score):
                    best.append((Ranked(start + each.index, each.score, {}), each if notes.names else None))
                best = sorted(best, key=lambda pair: -pair[0].score)[:top_k]
                start += len(batch)
                yield left * weight + noting
            for rank, (ranked, noted) in enumerate(best):
                if noted:
                    ranked.notes.update(notes.of(noted, brief=True))
                    best[rank] = ranked, None
                    yield noting * (len(best) - rank - 1) // len(best)
            return [ranked for ranked, _ in best]

        return queue.run(steps(), _size(texts) * weight + noting, until, gone) if texts else []

    def close(self) -> None:
        self._analysis.close()
        self._scoring.close()

    def _missing(
        self, texts: Sequence[str], stored: Callable[[list[str]], dict[str, bytes]] | None = None
    ) -> list[str]:
        """The distinct texts that have no analysis anywhere."""
        analyser, distinct = self.reranker.analyser, list(dict.fromkeys(texts))
        missing = []
        for start in range(0, len(distinct), _TEXTS_AT_ONCE):
            missing += analyser.missing(distinct[start : start + _TEXTS_AT_ONCE])
        blobs = stored(missing) if stored and missing else {}
        adopted = {text for text, blob in blobs.items() if analyser.adopt(text, blob) is not None}
        states = {
            "hit": len(distinct) - len(missing),
            "field": len(adopted),
            "stale": len(blobs) - len(adopted),
            "missing": len(missing) - len(blobs),
        }
        for state, count in states.items():
            self._metrics.analyses.labels(state).inc(count)
        return [text for text in missing if text not in adopted]

    def _load(self) -> None:
        try:
            self.reranker.warm_up()
        except Exception as error:
            _log.error("The model did not load, so searches get Solr's order. %s", error)
            raise


def _size(texts: Sequence[str]) -> int:
    return sum(map(len, texts)) + _CHARACTERS_A_TEXT * len(texts)


def _in_steps(texts: Sequence[str], step: int) -> Iterator[tuple[list[str], int]]:
    """Each batch, and the size of what follows it. A long text is alone, and so can be stopped midway."""
    batch: list[str] = []
    size, left = 0, _size(texts)
    for text in texts:
        if batch and size + _size([text]) > step:
            yield batch, (left := left - size)
            batch, size = [], 0
        batch.append(text)
        size += _size([text])
    if batch:
        yield batch, 0


def _one_step(job: Callable[[], T]) -> Steps[T]:
    yield from ()
    return job()
