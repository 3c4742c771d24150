"""A team's live Solr: its own ranking, and what the sidecar serves for the same request.

Nothing is re-implemented here. The sidecar's own proxy answers each question, in this process.
"""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import chain
from time import perf_counter
from typing import Any

from solr_bridge.client import AS_JSON, Parameters, Solr
from solr_bridge.documents import passage
from solr_bridge.errors import PartialResults, Refusal, SolrError
from solr_bridge.metrics import Metrics
from solr_bridge.proxy.facts import Facts
from solr_bridge.proxy.options import is_option
from solr_bridge.proxy.passes import Proxy
from solr_bridge.proxy.report import Report
from solr_bridge.proxy.rewriting import Rewriter
from solr_bridge.proxy.search import Search
from solr_bridge.scoring import Scorer
from solr_bridge.settings import Settings
from thicket import Reranker
from thicket.errors import InputError
from thicket.graph import Thicket
from thicket.readers.files import shown

from .gaps import Gap, gap
from .questions import Questions
from .task import Candidates

log = logging.getLogger(__name__)

QUESTION = "{question}"  # In a parameter's value.
_NO_HURRY = 86_400.0  # A passage that is not analysed yet must not make the sidecar fall back.
_OF_ONE_QUESTION = (400, 413, 500)  # Bad syntax, or too many clauses. Other errors end the run.

Reply = dict[str, Any]


class _Scorer(Scorer):
    """Counts the time that passages take to arrive, which the report leaves out for every system."""

    seconds = 0.0

    def thickets(self, *arguments: Any, **options: Any) -> list[Thicket]:
        started = perf_counter()
        try:
            return super().thickets(*arguments, **options)
        finally:
            self.seconds += perf_counter() - started


class Site:
    """`parameters` are those that the team's client sends to the `settings`' first handler."""

    def __init__(self, settings: Settings, collection: str, parameters: Parameters) -> None:
        self.settings = replace(settings, deadline=_NO_HURRY, patience=_NO_HURRY)
        self._solr = Solr(
            str(settings.solr), timeout=settings.solr_timeout, connect_timeout=settings.connect_timeout
        )
        self._facts = Facts(self._solr, settings.unique_key)
        self._request = Search(collection, settings.handlers[0], parameters, self._solr.own_headers)

    def ranking(self, questions: Questions) -> Candidates:
        """Straight from Solr, syntax errors and all."""

        def ask(question: str) -> Reply:
            search = self._search(question).without(is_option)
            if self._unconfigured:
                search, _ = Rewriter(self._facts).with_question(search, question, self.settings.fields)
            return self._solr.search(search.path, search.parameters, search.headers)

        found = self._lists("solr", questions, ask, lambda steps: None)
        if not found.texts:
            raise InputError(
                f"Solr found nothing for any question at {self._request.path}. Give what your client sends, "
                f"such as --param defType=edismax --param 'qf={' '.join(self.settings.fields)}'."
            )
        return found

    def served(
        self,
        name: str,
        reranker: Reranker,
        questions: Questions,
        advance: Callable[[int], None] = lambda steps: None,
    ) -> Candidates:
        """The times are those of whole requests."""
        metrics = Metrics()
        reports: dict[str, Report] = {}
        waits: dict[str, float] = {}
        with closing(_Scorer(reranker, self.settings.queue, metrics)) as scorer:
            proxy = Proxy(self._solr, scorer, self.settings, metrics)

            def ask(question: str) -> Reply:
                search, scorer.seconds = self._search(question), 0.0
                if self._unconfigured:
                    search = search.overriding([("thicket.q", question)])
                reply, reports[question] = proxy.answer(search.plus(AS_JSON))
                body, waits[question] = b"".join(chain([reply.head], reply.rest or ())), scorer.seconds
                if not reply.ok:
                    raise SolrError(f"Solr answered the sidecar with {reply.status}.", reply.status)
                return json.loads(body)

            found = self._lists(name, questions, ask, advance)
        seconds = {q: spent - waits[questions[q]] for q, spent in found.seconds.items()}
        told = {q: reports[questions[q]] for q in found.seconds}
        return replace(found, seconds=seconds, gaps=found.gaps + _departures(told, name))

    @cached_property
    def _key(self) -> str:
        return self._facts.unique_key(self._request)

    @cached_property
    def _templated(self) -> bool:
        return any(QUESTION in value for name, value in self._request.parameters if not is_option(name))

    @cached_property
    def _unconfigured(self) -> bool:
        """Whether `q` searches no text, as in a new collection, whose default field is empty."""
        request = self._request
        if self._templated or request.get("q") or self._facts.values(request, "qf"):
            return False
        default = [("df", field) for field in request.every("df")]
        probe = [("q", "[* TO *]"), ("defType", "lucene"), ("rows", "0"), *default]
        try:
            if self._solr.search(request.path, probe, request.headers).get("response", {}).get("numFound", 1):
                return False
        except SolrError as error:
            if error.status != 400:  # It has no default field.
                raise
        log.warning(
            f"{request.path} names no field to search, so the baseline is a plain search of "
            f"{', '.join(self.settings.fields)}. For your real ranking, give --handler or --param."
        )
        return True

    def _search(self, question: str) -> Search:
        filled = [(name, value.replace(QUESTION, question)) for name, value in self._request.parameters]
        search = Search(self._request.collection, self._request.handler, filled, self._request.headers)
        if not (self._templated or self._unconfigured or search.get("q")):
            search = search.plus([("q", question)])
        fields = ",".join([self._key, *self.settings.fields])
        page = [("fl", fields), ("start", "0"), ("rows", str(self.settings.depth))]
        return search.without(dict(AS_JSON).__contains__).overriding(page)

    def _lists(
        self, name: str, questions: Questions, ask: Callable[[str], Reply], advance: Callable[[int], None]
    ) -> Candidates:
        """Scored by rank, since a sort or an elevation can overrule Solr's scores."""
        searched = "for the words" if self._unconfigured else f"at {self._request.path}"
        found = Candidates(name, f"Solr's top {self.settings.depth} {searched}", {}, {})
        errors: dict[str, Exception] = {}
        for question, text in questions.items():
            started, hits = perf_counter(), {}
            try:
                reply = ask(text)
            except (SolrError, Refusal) as error:
                if isinstance(error, PartialResults) or error.status not in _OF_ONE_QUESTION:
                    raise
                errors[question] = error
            else:
                found.seconds[question], hits = perf_counter() - started, self._hits(reply)
            found.run[question] = {hit: -float(rank) for rank, hit in enumerate(hits)}
            found.texts.update(hits)
            advance(1)
        if errors and not found.seconds:
            first = next(iter(errors.values()))
            way_out = " Give the sidecar's settings with --config." if isinstance(first, Refusal) else ""
            raise InputError(f"Every search failed for {name}. {first}{way_out}")
        found.gaps.extend(gap("refused", errors, name))
        return found

    def _hits(self, reply: Reply) -> dict[str, str]:
        fields, path = self.settings.fields, self._request.path
        if "response" not in reply:
            raise InputError(
                f"{path} groups its results, which the sidecar leaves alone. Use a collapse filter."
            )
        documents = reply["response"]["docs"]
        if any(self._key not in document for document in documents):
            raise InputError(f"{path} does not return the field {shown(self._key)}. Use a handler that does.")
        hits = {str(document[self._key]): passage(document, fields) for document in documents}
        if len(hits) > 1 and not any(hits.values()):
            raise InputError(f"Solr returned no text in {', '.join(fields)}. Give --field a stored field.")
        return hits


def _departures(reports: Mapping[str, Report], system: str) -> list[Gap]:
    """Where the sidecar did less than it can, by the reasons that its header gives."""
    reasons = defaultdict(list)
    for question, report in reports.items():
        if report.outcome != "reranked":
            reasons["not_reranked", f"{report.outcome}, {report.details['reason']}"].append(question)
        if "no-vectors" in report.details:
            reasons["no_vectors", str(report.details["no-vectors"])].append(question)
    return [each for (kind, why), ids in reasons.items() for each in gap(kind, ids, f"{system} ({why})")]
