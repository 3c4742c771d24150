"""Two passes: re-rank Solr's top documents, then let Solr render the client's request in that order.

Whatever goes wrong on our side, the client gets Solr's own answer.
"""

import time
from dataclasses import dataclass
from functools import partial
from typing import Any

from thicket.graph import Thicket
from thicket.limits import QUESTION_CHARACTERS, check_question

from ..client import Parameters, Reply, Solr
from ..companion import Companion
from ..errors import Refusal, SolrError, Unranked
from ..metrics import Metrics
from ..queries import NOTHING, json_filter
from ..scoring import Scorer
from ..settings import Settings
from ..trace import current_trace
from .facts import Facts, fingerprint
from .guard import check_search
from .options import RequestOptions, bypass_reason, is_option, query_text, read_options, whole_number
from .orders import Order, Place, explained, order_of, reorder
from .paging import FirstPages
from .reading import resolved
from .report import Report, failure_of, fault_in
from .rewriting import Rewriter
from .search import Search
from .together import Together
from .window import Window, Windows, ranking_part

_OUR_SHARE = 1 / 3  # Of the time with Solr. The rest is kept for the client's own request.
# Reasons found only by asking Solr, for which its order is the right one and not a stand-in.
_BYPASSES = ("sort", "cursor", "grouping", "own-rq", "invariants", "no-hits", "limit")


@dataclass
class _Job:
    """One search on its way through."""

    search: Search
    options: RequestOptions
    question: str
    seconds: float  # How long it may wait for the model.
    until: float
    report: Report
    order: Order | None = None
    ranked: tuple[Window, list[Place]] | None = None  # None where the order is an earlier page's.


class Proxy:
    def __init__(self, solr: Solr, scorer: Scorer, settings: Settings, metrics: Metrics) -> None:
        self._facts = Facts(solr, settings.unique_key)
        self.windows = Windows(solr, self._facts)
        self.rewriter = Rewriter(self._facts)
        self._together = Together(self._companion, self.windows, self._facts, scorer, settings.fields)
        self._solr = solr
        self._scorer = scorer
        self._settings = settings
        self._metrics = metrics
        self._pages = FirstPages()

    def answer(self, search: Search) -> tuple[Reply, Report]:
        """`search` is as the client sent it."""
        arrived = time.monotonic()
        search = resolved(search, self._facts.handler, self._settings.max_body)
        check_search(search, self._settings)
        options = read_options(search, self._settings)
        seconds = self._settings.patience if options.order else self._settings.deadline
        question, report = options.question or query_text(search), Report()
        current_trace().question = question
        job = _Job(search.without(is_option), options, question, seconds, arrived + seconds, report)
        reason = bypass_reason(search, options)
        if options.question:
            job.search, dropped = self.rewriter.with_question(job.search, question, options.fields)
            report.details.update({"dropped-words": dropped} if dropped else {})
        reply = self._require(job, options.require) if options.require else None
        if reply is None:
            self._prefer(job)
            reply = self._bypassed(job, reason) if reason else self._reranked_or_not(job)
        is_json = "json" in reply.headers.get("content-type", "") and reply.head.startswith(b"{")
        if options.notes.names and reply.ok and is_json:
            report.explanations = self._explanations(job, job.order) if job.order else {}
        self._metrics.searches.labels(report.outcome, report.details.get("reason", "")).inc()
        current_trace().facts.update(report.facts)
        return reply, report

    def _require(self, job: _Job, kind: str) -> Reply | None:
        """Adds the filter. Returns Solr's error if the request itself is at fault, such as its password."""
        if not self._settings.companion:
            raise Refusal(
                "thicket.require needs a companion. Give --companion to thicket-solr index and serve."
            )
        until = time.monotonic() + self._settings.patience
        asked = self._analysed(job.question, until)
        try:
            job.search = self._together.required(job.search, asked, kind, until)
        except SolrError:
            reply = self._render(job.search.plus([json_filter(NOTHING)]))
            if reply.ok:
                reply.close()
                raise
            job.report.give_way("fallback", "solr-error")
            return reply
        return None

    def _prefer(self, job: _Job) -> None:
        """The window is ordered by `thicket.prefer` even without the boost."""
        kind = job.options.prefer
        if kind and self._settings.companion and len(job.question) <= QUESTION_CHARACTERS:
            try:
                with job.search.wait.within(_OUR_SHARE):
                    job.search = self._together.preferred(
                        job.search, self._analysed(job.question, job.until), kind
                    )
            except Exception as error:
                job.report.details["unboosted"] = failure_of(error).reason

    def _bypassed(self, job: _Job, reason: str) -> Reply:
        job.report.give_way("bypassed", reason)
        if reason == "beyond-window":  # Both orders end alike.
            job.report.order = job.options.order or "solr"
        return self._render(job.search)

    def _analysed(self, question: str, until: float) -> Thicket:
        check_question(question)
        return self._scorer.run(lambda: self._scorer.reranker.analyse(question), until)

    def _companion(self, search: Search) -> Companion:
        return Companion(self._solr, str(self._settings.companion), search.headers, search.wait)

    def _reranked_or_not(self, job: _Job) -> Reply:
        search, options, report = job.search, job.options, job.report
        ranking = options.depth, options.blend, options.fields, options.prefer
        key = fingerprint(search, ranking_part(search).parameters, job.question, ranking)
        first_page = not whole_number(search.get("start"), 0)
        try:
            order = None if first_page else self._pages.order(key, pinned=bool(options.order))
            if order is None:
                # Date arithmetic must give both passes, and the later pages, the same documents.
                now = [] if search.get("NOW") else [("NOW", str(time.time_ns() // 1_000_000))]
                job.ranked = self._rank(job, now, job.until)
                order = order_of(*job.ranked, now)
                self._pages.remember(key, order)
            return self._render_in(order, job)
        except Exception as error:
            failure = failure_of(error)
        report.give_way("bypassed" if failure.reason in _BYPASSES else "fallback", failure.reason)
        if first_page and report.outcome == "fallback" and not options.order:
            self._pages.remember(key, None)
        reply = self._render(search)
        if options.order and report.outcome == "fallback" and reply.ok:
            reply.close()
            raise Refusal(f"The pinned order cannot be served. {failure}", 503)
        return reply

    def _rank(self, job: _Job, now: Parameters, until: float) -> tuple[Window, list[Place]]:
        search, options = job.search, job.options
        if len(job.question) > QUESTION_CHARACTERS:
            raise Unranked("long-question", f"A question may have {QUESTION_CHARACTERS:,} characters.")
        with search.wait.within(1 if options.order else _OUR_SHARE):
            with self._metrics.timing("window"):
                window = self.windows.top(search.plus(now), options.fields, options.depth)
            if not window.hits:
                raise Unranked("no-hits", "Solr found nothing.")
            stored = partial(self._stored, search) if self._settings.companion else None
            return window, reorder(self._scorer, window, job.question, options, until, stored)

    def _stored(self, search: Search, texts: list[str]) -> dict[str, bytes]:
        return self._companion(search).analyses(self._scorer.reranker.analyser.version, texts)

    def _render_in(self, order: Order, job: _Job) -> Reply:
        reply = self._render(job.search.overriding(order.parameters))
        if failure := fault_in(reply, order):
            reply.close()
            raise failure
        job.order = order
        job.report.details["window"] = len(order.ids)
        job.report.details.update({"oversized": order.oversized} if order.oversized else {})
        return reply

    def _render(self, search: Search) -> Reply:
        search = self.rewriter.blanking(search)
        with self._metrics.timing("render"):
            return self._solr.relay(search.path, search.parameters, search.headers, search.wait)

    def _explanations(self, job: _Job, order: Order) -> dict[str, Any]:
        """The order is settled. They get time of their own, and those that are ready by then go out."""
        search, until, results = job.search, time.monotonic() + job.seconds, dict[str, Any]()
        try:
            start = whole_number(search.get("start"), 0) or 0
            rows = int(search.get("rows") or next(iter(self._facts.values(search, "rows")), "10"))
            page, now = (
                order.ids[start : start + rows],
                [pair for pair in order.parameters if pair[0] == "NOW"],
            )
            window, places = job.ranked or self._rank(job, now, until)
            for id_, result in explained(self._scorer, window, places, page, job.options.notes, until):
                results[id_] = result
        except Exception as error:
            job.report.details["unexplained"] = failure_of(error).reason
        return results
