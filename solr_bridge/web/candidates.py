"""What the playground re-ranks: a served collection's window, or pasted passages in BM25's order."""

from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from thicket import limits
from thicket.retrieval.bm25 import FirstStage

from ..client import AS_JSON, Headers, Solr
from ..documents import passage
from ..errors import PartialResults, Refusal, SolrError
from ..proxy.facts import Facts
from ..proxy.guard import search_target
from ..proxy.options import default_options
from ..proxy.orders import Place, reorder
from ..proxy.passes import Proxy
from ..proxy.ranking import RankRequest
from ..proxy.search import Search
from ..proxy.window import Candidate, Window, in_solrs_order
from ..scoring import Scorer
from ..settings import Settings

_SHARD_FAULTS = (500, 503)
_PARTIAL = (
    "Solr searched only part of the collection: a shard is down, or a time limit ran out. Such results are "
    "not re-ranked. A client gets them in Solr's order or, without shards.tolerant, may get an error."
)


class Candidates(NamedTuple):
    hits: list[Candidate]  # In the first stage's order.
    places: list[Place]  # Those that were scored, in ours.
    notices: list[str]


def pasted(
    scorer: Scorer, settings: Settings, question: str, passages: list[str], until: float, gone: Future[None]
) -> Candidates:
    limits.check_candidates(len(passages))
    if not passages:
        raise Refusal("There are no passages. Paste some, with an empty line between them.")
    scores = FirstStage(passages).scores(question, range(len(passages)))
    hits = in_solrs_order(
        [Candidate(f"Passage {at + 1}", text, scores[at]) for at, text in enumerate(passages)]
    )
    analysed = partial(scorer.thickets, until=until, gone=gone)
    return Candidates(
        hits, reorder(scorer, Window("", hits), question, default_options(settings), until, analysed), []
    )


class Collections:
    """Everything is asked with the client's credentials, and never with the sidecar's."""

    def __init__(self, solr: Solr, proxy: Proxy, settings: Settings) -> None:
        self._solr = solr
        self._proxy = proxy
        self._settings = settings
        self._facts = Facts(solr, settings.unique_key)

    def names(self, headers: Headers) -> list[str]:
        """Empty if Solr does not tell this client."""
        if self._settings.collections:
            return list(self._settings.collections)
        try:
            if self._solr.get("admin/info/system", None, headers)["mode"] == "solrcloud":
                cluster = self._solr.get("admin/collections", {"action": "CLUSTERSTATUS"}, headers)["cluster"]
                names = [*cluster["collections"], *cluster.get("aliases", {})]
            else:
                names = list(self._solr.get("admin/cores", {"indexInfo": "false"}, headers)["status"])
        except SolrError:
            return []
        return sorted(filter(self._is_served, names))

    def window(
        self, question: str, collection: str, headers: Headers, until: float, gone: Future[None]
    ) -> Candidates:
        search, options = Search(*self._target(collection), [], headers), default_options(self._settings)
        search, words = self._proxy.rewriter.with_question(search, question, options.fields)
        notices = []
        if words and words.dropped:
            notices.append(
                f"Solr limits the size of a query, so its search left out the {words.dropped:,} shortest "
                "words. The re-ranker read the whole question."
            )
        try:
            ranking = self._proxy.ranker.rank(search, RankRequest(question, options, words), until, gone)
        except SolrError as error:
            maybe_partial = isinstance(error, PartialResults) or error.status in _SHARD_FAULTS
            if not maybe_partial or (hits := self._partial_hits(search)) is None:
                raise
            return Candidates(hits, [], [_PARTIAL, *notices])
        return Candidates(ranking.window.hits, ranking.places, notices)

    def _partial_hits(self, search: Search) -> list[Candidate] | None:
        """None if Solr does not call its reply partial."""
        key, fields = self._facts.unique_key(search), self._settings.fields
        own = [("fl", ",".join([key, "score", *fields])), ("rows", str(self._settings.depth))]
        parameters = [*AS_JSON, *search.parameters, *own, ("shards.tolerant", "true")]
        reply = self._solr.read(self._solr.post(search.path, parameters, search.headers, search.wait))
        if not reply["responseHeader"].get("partialResults"):
            return None
        documents = reply["response"]["docs"]
        return [Candidate(str(each[key]), passage(each, fields), each["score"]) for each in documents]

    def _target(self, collection: str) -> tuple[str, str]:
        return search_target(f"/solr/{collection}/{self._settings.handlers[0]}", self._settings)

    def _is_served(self, collection: str) -> bool:
        try:
            self._target(collection)
        except Refusal:
            return False
        return True
