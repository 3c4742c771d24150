"""Two passes: re-rank Solr's top documents, then let Solr render the client's request in that order.

Whatever goes wrong on our side, the client gets Solr's own answer.
"""

import time
from dataclasses import dataclass
from functools import partial
from typing import Any

from thicket.graph import Thicket
from thicket.limits import QUESTION_CHARACTERS, check_question

from ..client import Reply, Solr
from ..companion import Companion
from ..errors import Refusal, SolrError, Unranked
from ..metrics import Metrics
from ..queries import NOTHING, json_filter
from ..queues import result
from ..scoring import Scorer
from ..settings import Settings
from ..trace import current_trace
from .facts import Facts, fingerprint
from .guard import check_search
from .options import (
    bypass_reason,
    is_option,
    order_of_its_own,
    query_text,
    read_options,
    unordered_reason,
    whole_number,
)
from .orders import Order, Place, explained, order_of, ordering, passing, selecting, shown
from .paging import FirstPages
from .ranking import Ranker, Ranking, RankRequest
from .reading import resolved, with_raw_question
from .report import Report, failure_of, fault_in
from .rewriting import Rewriter
from .search import Search
from .together import Together
from .window import Windows, by_score, presentation, ranking_part, with_order_of

_OUR_SHARE = 1 / 3  # Of the time with Solr. The rest is kept for the client's own request.
# Reasons found only by asking Solr, for which its order is the right one and not a stand-in.
_BYPASSES = ("sort", "cursor", "grouping", "own-rq", "invariants", "no-hits", "limit")


@dataclass
class _Job:
    """One search on its way through."""

    search: Search
    asked: RankRequest
    seconds: float  # How long it may wait for the model.
    until: float
    report: Report
    order: Order | None = None
    places: list[Place] | None = None  # None where the order is an earlier page's.


class Proxy:
    def __init__(self, solr: Solr, scorer: Scorer, settings: Settings, metrics: Metrics) -> None:
        self._facts = Facts(solr, settings.unique_key)
        windows = Windows(solr, self._facts)
        self.ranker = Ranker(solr, windows, scorer, settings.companion, metrics)
        self.rewriter = Rewriter(self._facts)
        self._together = Together(self._companion, windows, self._facts, scorer, settings.fields)
        self._solr = solr
        self._scorer = scorer
        self._settings = settings
        self._metrics = metrics
        self._pages = FirstPages()

    def answer(self, search: Search) -> tuple[Reply, Report]:
        """`search` is as the client sent it."""
        arrived = time.monotonic()
        search = with_raw_question(search) if self._settings.raw_q else search
        search = resolved(search, self._facts.handler, self._settings.max_body)
        check_search(search, self._settings)
        options = read_options(search, self._settings)
        seconds = self._settings.patience if options.order else self._settings.deadline
        question, report, words = options.question or query_text(search), Report(), None
        current_trace().question = question
        reason, search = bypass_reason(search, options), search.without(is_option)
        if options.question:
            search, words = self.rewriter.with_question(search, question, options.fields)
            report.details.update({"dropped-words": words.dropped} if words and words.dropped else {})
        job = _Job(search, RankRequest(question, options, words), seconds, arrived + seconds, report)
        reply = self._require(job, options.require) if options.require else None
        if reply is None:
            self._prefer(job)
            reply = self._served(job, reason)
        is_json = "json" in reply.headers.get("content-type", "") and reply.head.startswith(b"{")
        if options.notes.names and reply.ok and is_json:
            report.explanations = self._explanations(job, job.order) if job.order else {}
        self._metrics.searches.labels(report.outcome, report.details.get("reason", "")).inc()
        current_trace().facts.update(report.facts)
        return reply, report

    def _served(self, job: _Job, reason: str | None) -> Reply:
        """Where we decide what matches, every page and order needs the window, or counts would differ."""
        search, options = job.search, job.asked.options
        unordered = unordered_reason(search, options)
        selects = not reason and (options.min_score or self.ranker.widens(search, job.asked))
        own_order = order_of_its_own(partial(self._facts.value, search)) if selects else None
        if options.order == "solr" and not own_order:
            return self._bypassed(job, "off" if options.off else "pinned")
        if not selects and (bypass := "off" if options.off else unordered or reason):
            return self._bypassed(job, bypass)
        return self._reranked_or_not(job, own_order or unordered, ordered=not own_order)

    def _require(self, job: _Job, kind: str) -> Reply | None:
        """Adds the filter. Returns Solr's error if the request itself is at fault, such as its password."""
        if not self._settings.companion:
            raise Refusal(
                "thicket.require needs a companion. Give --companion to thicket-solr index and serve."
            )
        until = time.monotonic() + self._settings.patience
        asked = self._analysed(job.asked.question, until)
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
        kind, question = job.asked.options.prefer, job.asked.question
        if kind and self._settings.companion and len(question) <= QUESTION_CHARACTERS:
            try:
                with job.search.wait.within(_OUR_SHARE):
                    job.search = self._together.preferred(
                        job.search, self._analysed(question, job.until), kind
                    )
            except Exception as error:
                job.report.details["unboosted"] = failure_of(error).reason

    def _bypassed(self, job: _Job, reason: str) -> Reply:
        job.report.give_way("bypassed", reason)
        if reason == "beyond-window":  # Both orders end alike.
            job.report.order = job.asked.options.order or "solr"
        return self._render(job.search)

    def _analysed(self, question: str, until: float) -> Thicket:
        check_question(question)
        return result(self._scorer.question(question), until)

    def _companion(self, search: Search) -> Companion:
        return Companion(self._solr, str(self._settings.companion), search.headers, search.wait)

    def _reranked_or_not(self, job: _Job, unordered: str | None, *, ordered: bool) -> Reply:
        """`unordered` says why this page shows none of our order. Unless it is `ordered`, no page does."""
        search, options, report = job.search, job.asked.options, job.report
        key = fingerprint(search, ranking_part(search).parameters, job.asked.question, options.ranking)
        first_page = not whole_number(search.get("start"), 0)
        try:
            order = None if first_page else self._pages.order(key, pinned=bool(options.order))
            if order is None:
                order = self._order(job, ordered=ordered)
                self._pages.remember(key, order)
            reply = self._render_in(order, job)
            if unordered:
                report.give_way("bypassed", unordered)
                report.order, job.order = "thicket" if ordered else "solr", None
            return reply
        except Exception as error:
            failure = failure_of(error)
        report.give_way("bypassed" if failure.reason in _BYPASSES else "fallback", failure.reason)
        if first_page and report.outcome == "fallback" and not options.order:
            self._pages.remember(key, None)
        reply = self._render(search)
        if options.order == "thicket" and report.outcome == "fallback" and reply.ok:
            reply.close()
            raise Refusal(f"The pinned order cannot be served. {failure}", 503)
        return reply

    def _order(self, job: _Job, *, ordered: bool) -> Order:
        search, min_score = job.search, job.asked.options.min_score
        # Date arithmetic must give every pass, and later pages, the same documents.
        if not search.get("NOW"):
            search = search.plus([("NOW", str(time.time_ns() // 1_000_000))])
        ranked = search if ordered else by_score(search)
        found, window, job.places, details = self._rank(ranked, job, job.until)
        if not window.hits and not window.hybrid:
            raise Unranked("no-hits", "Solr found nothing.")
        kept = passing(job.places, min_score)
        heads, selected = shown(kept), selecting(found, window, kept, min_score)
        if min_score:
            details["below-min-score"] = len(shown(job.places)) - len(heads)
        final = ordering(selected, window, heads) if ordered else with_order_of(search, selected)
        return order_of(final, window, heads, details)

    def _rank(self, search: Search, job: _Job, until: float) -> Ranking:
        with search.wait.within(1 if job.asked.options.order else _OUR_SHARE):
            return self.ranker.rank(search, job.asked, until)

    def _render_in(self, order: Order, job: _Job) -> Reply:
        reply = self._render(presentation(job.search).plus(order.parameters))
        if failure := fault_in(reply, order):
            reply.close()
            raise failure
        job.order = order
        job.report.details.update(order.details)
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
            places = job.places
            if places is None:
                now = [pair for pair in order.parameters if pair[0] == "NOW"]
                places = self._rank(search.overriding(now), job, until).places
            page = order.ids[start : start + rows]
            for id_, notes in explained(self._scorer, places, page, job.asked.options.notes, until):
                results[id_] = notes
        except Exception as error:
            job.report.details["unexplained"] = failure_of(error).reason
        return results
