"""What the playground re-ranks: a served collection's window, or pasted passages in BM25's order."""

from typing import NamedTuple

from thicket import limits
from thicket.retrieval.bm25 import FirstStage

from ..client import AS_JSON, Headers, Solr
from ..documents import passage
from ..errors import PartialResults, Refusal, SolrError
from ..proxy.facts import Facts
from ..proxy.guard import search_target
from ..proxy.passes import Proxy
from ..proxy.search import Search
from ..retriever import Hit
from ..settings import Settings

_SHARD_FAULTS = (500, 503)
_PARTIAL = (
    "Solr searched only part of the collection: a shard is down, or a time limit ran out. Such results are "
    "not re-ranked. A client gets them in Solr's order or, without shards.tolerant, may get an error."
)


class Candidates(NamedTuple):
    hits: list[Hit]
    notices: list[str]
    served: bool = True  # False if the proxy would not re-rank them.


def pasted(question: str, passages: list[str]) -> Candidates:
    limits.check_candidates(len(passages))
    if not passages:
        raise Refusal("There are no passages. Paste some, with an empty line between them.")
    scores = FirstStage(passages).scores(question, range(len(passages)))
    hits = [Hit(f"Passage {at + 1}", text, scores[at]) for at, text in enumerate(passages)]
    return Candidates(sorted(hits, key=lambda hit: -hit.score), [])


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

    def window(self, question: str, collection: str, headers: Headers) -> Candidates:
        settings = self._settings
        search = Search(*self._target(collection), [], headers)
        search, dropped = self._proxy.rewriter.with_question(search, question, settings.fields)
        notices = []
        if dropped:
            notices.append(
                f"Solr limits the size of a query, so its search left out the {dropped:,} shortest words. "
                "The re-ranker read the whole question."
            )
        try:
            return Candidates(self._proxy.windows.top(search, settings.fields, settings.depth).hits, notices)
        except SolrError as error:
            maybe_partial = isinstance(error, PartialResults) or error.status in _SHARD_FAULTS
            if not maybe_partial or (hits := self._partial_hits(search)) is None:
                raise
        return Candidates(hits, [_PARTIAL, *notices], served=False)

    def _partial_hits(self, search: Search) -> list[Hit] | None:
        """None if Solr does not call its reply partial."""
        key, fields = self._facts.unique_key(search), self._settings.fields
        own = [("fl", ",".join([key, "score", *fields])), ("rows", str(self._settings.depth))]
        parameters = [*AS_JSON, *search.parameters, *own, ("shards.tolerant", "true")]
        reply = self._solr.read(self._solr.post(search.path, parameters, search.headers, search.wait))
        if not reply["responseHeader"].get("partialResults"):
            return None
        return [
            Hit(str(each[key]), passage(each, fields), each["score"]) for each in reply["response"]["docs"]
        ]

    def _target(self, collection: str) -> tuple[str, str]:
        return search_target(f"/solr/{collection}/{self._settings.handlers[0]}", self._settings)

    def _is_served(self, collection: str) -> bool:
        try:
            self._target(collection)
        except Refusal:
            return False
        return True
