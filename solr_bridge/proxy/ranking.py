"""From a search to its window, and the window's new order. The proxy and the playground both ask here."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from thicket.analysis.store import StoreAccessError
from thicket.graph import Thicket
from thicket.limits import QUESTION_CHARACTERS

from ..client import Solr
from ..companion import Companion
from ..errors import SolrError, Unranked
from ..metrics import Metrics
from ..queries import PlainWords
from ..queues import result
from ..scoring import Scorer
from .hybrid import Hybrid
from .nearest import InCompanion, InStore
from .options import RequestOptions
from .orders import Place, reorder
from .search import Search
from .window import Window, Windows


class RankRequest(NamedTuple):
    question: str
    options: RequestOptions
    words: PlainWords | None = None  # If the search is for the question's words, and so may be widened.


class Ranking(NamedTuple):
    search: Search  # With the nearest passages among its matches.
    window: Window
    places: list[Place]
    details: dict[str, str | int]


class Ranker:
    def __init__(
        self, solr: Solr, windows: Windows, scorer: Scorer, companion: str | None, metrics: Metrics
    ) -> None:
        self._solr = solr
        self._windows = windows
        self._scorer = scorer
        self._companion = companion
        self._metrics = metrics
        store = scorer.reranker.analyser.store
        self._nearest = InCompanion(solr, companion) if companion else InStore(solr, store)
        self._hybrid = Hybrid(windows, self._nearest)

    def widens(self, search: Search, asked: RankRequest) -> bool:
        return _may_widen(asked) and self._nearest.covers(search)

    def rank(
        self, search: Search, asked: RankRequest, until: float, gone: Future[None] | None = None
    ) -> Ranking:
        question: str | Thicket = asked.question
        options, details = asked.options, dict[str, str | int]()
        if len(question) > QUESTION_CHARACTERS:
            raise Unranked("long-question", f"A question may have {QUESTION_CHARACTERS:,} characters.")
        # The question is analysed while Solr searches for its words.
        analysis = self._scorer.question(asked.question) if self.widens(search, asked) else None
        with self._metrics.timing("window"):
            window = self._windows.top(search, options.fields, options.depth)
        if analysis:
            question = result(analysis, until)
            with self._metrics.timing("nearest"):
                search, window, details = self._widened(search, window, asked, question, until)
        elif _may_widen(asked):
            details["no-vectors"] = "not-indexed"
        analysed = partial(self._scorer.thickets, until=until, stored=self._stored(search), gone=gone)
        return Ranking(
            search, window, reorder(self._scorer, window, question, options, until, analysed), details
        )

    def _widened(
        self, search: Search, window: Window, asked: RankRequest, question: Thicket, until: float
    ) -> tuple[Search, Window, dict[str, str | int]]:
        """Without vectors the words still make a window, unless an earlier page may have had more."""
        assert asked.words
        options, reason = asked.options, "not-indexed"
        try:
            size = options.fields, options.depth
            if widened := self._hybrid.widened(search, window, asked.words, question, *size, until):
                return widened.search, widened.window, {"nearest": widened.nearest}
        except Unranked as error:
            if error.reason != "invariants":
                raise
            reason = error.reason
        except (SolrError, StoreAccessError) as error:
            if options.order:  # Solr's own words could quote a key that the client may not see.
                raise Unranked("solr-error", "The search by vectors failed. Try again shortly.") from error
            reason = "solr-error" if isinstance(error, SolrError) else "store"
        return search, window, {"no-vectors": reason}

    def _stored(self, search: Search) -> Callable[[list[str]], dict[str, bytes]] | None:
        if not self._companion:
            return None
        companion = Companion(self._solr, self._companion, search.headers, search.wait)
        return lambda texts: companion.analyses(self._scorer.reranker.analyser.version, texts)


def _may_widen(asked: RankRequest) -> bool:
    return bool(asked.words and asked.words.weighted and asked.options.depth > 1)
