"""Two passes: re-rank Solr's top documents, then let Solr render the client's request in that order.

Whatever goes wrong on our side, the client gets Solr's own answer.
"""

import logging
import threading
import time
from dataclasses import dataclass, field
from typing import Any

import requests
from cachetools import TTLCache

from thicket.errors import ThicketError
from thicket.limits import QUESTION_CHARACTERS

from ..client import Solr
from ..errors import Refusal, SolrError, Unranked
from ..metrics import Metrics
from ..scoring import Scorer
from ..settings import Settings
from .options import RequestOptions, bypass_reason, is_option, query_text, read_options, whole_number
from .orders import Order, explained, order_of, reorder
from .rewriting import Rewriter
from .search import Search
from .window import Windows, fingerprint, ranking_part

_ORDER_SECONDS = 300
_ORDER_BYTES = 20_000_000
# Reasons found only by asking Solr, for which its order is the right one and not a stand-in.
_BYPASSES = ("sort", "cursor", "grouping", "own-rq", "invariants", "no-hits")
_log = logging.getLogger(__name__)


@dataclass
class Report:
    """What was done with a search."""

    outcome: str = "reranked"  # Or "bypassed", or "fallback".
    order: str = "thicket"
    details: dict[str, str | int] = field(default_factory=dict)
    explanations: dict[str, Any] | None = None  # None unless they were asked for.

    def give_way(self, outcome: str, reason: str) -> None:
        self.outcome, self.order = outcome, "solr"
        self.details = {"reason": reason, **{k: n for k, n in self.details.items() if k == "dropped-words"}}
        if self.explanations:
            self.explanations = {}


class Proxy:
    def __init__(self, solr: Solr, scorer: Scorer, settings: Settings, metrics: Metrics) -> None:
        self.windows = Windows(solr, settings)
        self.rewriter = Rewriter(self.windows, scorer, settings)
        self._solr = solr
        self._scorer = scorer
        self._settings = settings
        self._metrics = metrics
        # The order of each search's last first page; None where that was Solr's.
        self._orders: TTLCache[bytes, Order | None] = TTLCache(_ORDER_BYTES, _ORDER_SECONDS, getsizeof=_bytes)
        self._lock = threading.Lock()

    def answer(self, search: Search) -> tuple[requests.Response, Report]:
        """Solr's reply, still unread."""
        arrived, options = time.monotonic(), read_options(search, self._settings)
        report = Report(explanations={} if options.explain else None)
        reason = bypass_reason(search, options)
        question = options.question or query_text(search)
        search = search.without(is_option)
        if options.question:
            search, dropped = self.rewriter.with_question(search, question, options.fields)
            report.details.update({"dropped-words": dropped} if dropped else {})
        search = self.rewriter.with_contexts(search, options, question)
        if reason:
            report.give_way("bypassed", reason)
            if reason == "beyond-window":  # Both orders end alike.
                report.order = options.order or "solr"
            response = self._render(search)
        else:
            response = self._reranked_or_not(search, options, question, arrived, report)
        self._metrics.searches.labels(report.outcome, report.details.get("reason", "")).inc()
        return response, report

    def _reranked_or_not(
        self, search: Search, options: RequestOptions, question: str, arrived: float, report: Report
    ) -> requests.Response:
        ranking = options.depth, options.blend, options.fields, options.prefer
        key = fingerprint(search, ranking_part(search).parameters, question, ranking)
        first_page = not whole_number(search.get("start"), 0)
        until = arrived + (self._settings.patience if options.order else self._settings.deadline)
        try:
            order = None if first_page else self._earlier_order(key, options)
            if order is None or options.explain:
                order = self._new_order(search, options, question, until, report)
                self._remember(key, order)
            return self._render_in(order, search, report)
        except Exception as error:
            failure = _failure(error)
        report.give_way("bypassed" if failure.reason in _BYPASSES else "fallback", failure.reason)
        if first_page and report.outcome == "fallback" and not options.order:
            self._remember(key, None)
        response = self._render(search)
        if options.order and report.outcome == "fallback" and response.ok:
            response.close()
            raise Refusal(f"The pinned order cannot be served. {failure}", 503)
        return response

    def _earlier_order(self, key: bytes, options: RequestOptions) -> Order | None:
        with self._lock:
            order = self._orders.get(key, False)
        if order is None and not options.order:
            raise Unranked("first-page", "The first page was in Solr's order.")
        return order if isinstance(order, Order) else None

    def _remember(self, key: bytes, order: Order | None) -> None:
        with self._lock:
            self._orders.pop(key, None)
            if order is None or (not order.partial and _bytes(order) <= _ORDER_BYTES):
                self._orders[key] = order

    def _new_order(
        self, search: Search, options: RequestOptions, question: str, until: float, report: Report
    ) -> Order:
        if len(question) > QUESTION_CHARACTERS:
            raise Unranked("long-question", f"A question may have {QUESTION_CHARACTERS:,} characters.")
        # Date arithmetic must give both passes, and the later pages, the same documents.
        now = [] if search.get("NOW") else [("NOW", str(time.time_ns() // 1_000_000))]
        with self._metrics.seconds.labels("window").time():
            window = self.windows.top(search.plus(now), options.fields, options.depth)
        if not window.hits:
            raise Unranked("no-hits", "Solr found nothing.")
        places = reorder(self._scorer, self.windows, search, window, question, options, until)
        if options.explain:
            start = whole_number(search.get("start"), 0) or 0
            rows = search.get("rows") or next(iter(self.rewriter.values(search, "rows")), 10)
            page = places[start : start + int(rows)]
            report.explanations = self._scorer.run(lambda: explained(window, page), until)
        return order_of(window, places, now)

    def _render_in(self, order: Order, search: Search, report: Report) -> requests.Response:
        response = self._render(search.overriding(order.parameters))
        if not response.ok:  # The plain request will show whether the fault is ours, the client's or Solr's.
            response.close()
            raise SolrError(f"Solr answered {response.status_code} to the new order.", response.status_code)
        report.details.update(
            {"window": order.size} | ({"oversized": order.oversized} if order.oversized else {})
        )
        return response

    def _render(self, search: Search) -> requests.Response:
        search = self.rewriter.blanking(search)
        with self._metrics.seconds.labels("render").time():
            return self._solr.post(search.path, search.parameters, search.headers, stream=True)


def _failure(error: Exception) -> Unranked:
    if isinstance(error, Unranked):
        return error
    if isinstance(error, SolrError):
        return Unranked("solr-error", str(error))
    if isinstance(error, ThicketError):
        _log.error("Serving Solr's order. %s", error)
        return Unranked("error", str(error))
    _log.error("Serving Solr's order after an unexpected error.", exc_info=error)
    return Unranked("error", "The server's log has the cause.")


def _bytes(order: Order | None) -> int:
    return 500 + (sum(len(value) for _, value in order.parameters) if order else 0)
