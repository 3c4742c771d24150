"""`thicket.require` and `thicket.prefer`: the companion says which passages have the words together.

Solr echoes a request, so only keys that the client's own search has returned are ever put into it.
"""

from collections.abc import Callable, Sequence

from thicket.discourse.contexts.proximity import together
from thicket.graph import Thicket
from thicket.limits import PASSAGE_CHARACTERS

from .. import contexts
from ..companion import Companion, digest
from ..errors import Refusal, Unranked
from ..queries import any_of, json_filter, one_of, quoted
from ..scoring import Scorer
from ..settings import MAX_DEPTH
from . import lenient
from .facts import Facts
from .filters import behind_facets, without_collapse
from .search import Search
from .window import Windows

MOST_REQUIRED = 100_000
_PREFERRED_AMONG = 1000
_MOST_BOOSTS = 100  # Each is a clause, and `queries.CLAUSES` leaves room for about 200.


class Together:
    def __init__(
        self,
        companion: Callable[[Search], Companion],
        windows: Windows,
        facts: Facts,
        scorer: Scorer,
        fields: Sequence[str],
    ) -> None:
        self._companion = companion
        self._windows = windows
        self._facts = facts
        self._scorer = scorer
        self._fields = fields

    def required(self, search: Search, question: Thicket, kind: str, until: float) -> Search:
        """Filter the search, or refuse it: without its filter, a reply would be wrong."""
        companion, sources = self._companion(search), search.collection.split(",")
        if unindexed := companion.unindexed(sources):
            raise Refusal(
                f"thicket.require needs {min(unindexed)} in the companion, under that name. "
                f"Run thicket-solr index --collection {min(unindexed)} --companion {companion.name}."
            )
        if not (query := contexts.all_together(question, kind)):
            return search
        entries = companion.entries(query, "key,digest", MOST_REQUIRED + 1, ("fq", one_of("source", sources)))
        if len(entries) > MOST_REQUIRED:
            raise Refusal(
                f"Over {MOST_REQUIRED:,} documents have these words together. Add a word to the question."
            )
        key, keys = self._facts.unique_key(search), {entry["key"] for entry in entries}
        widest = without_collapse(behind_facets(search))  # Facets and `expand` look behind these.
        try:
            # One row over, so that a filter that the handler overrides always shows.
            seen = self._windows.keys(widest.plus([json_filter(one_of(key, keys))]), len(keys) + 1)
        except Unranked as error:
            raise Refusal(f"thicket.require cannot be applied. {error}") from error
        if not keys.issuperset(seen):
            raise Refusal(f"thicket.require cannot be applied. The handler {search.handler} fixes fq.")
        kept, indexed = set(seen), {entry["digest"] for entry in entries}
        # The companion knows the texts of the last indexing. Check all the hits, or the deepest window.
        scope = widest if len(kept) <= MAX_DEPTH else search
        while kept:
            texts = self._windows.passages(
                scope.plus([json_filter(one_of(key, kept))]), self._fields, MAX_DEPTH
            )
            if not (failing := kept & self._failing(texts, indexed, question, kind, until)):
                break
            kept -= failing
        return search.plus([json_filter(one_of(key, sorted(kept)))])

    def preferred(self, search: Search, question: Thicket, kind: str) -> Search:
        """Boost those of the best hits that have pairs of the words together, to reach the window."""
        query = contexts.pairs_together(question, kind)
        if not query or not (keys := self._windows.keys(search, _PREFERRED_AMONG)):
            return search
        among = ("fq", one_of("source", search.collection.split(","))), ("fq", one_of("key", keys))
        order = "sort", "score desc, id asc"
        entries = self._companion(search).entries(query, "key,score", _MOST_BOOSTS, *among, order)
        key = self._facts.unique_key(search)
        boosts = [f"{key}:{quoted(entry['key'])}^={entry['score']:.3f}" for entry in entries]
        # As a JSON query it joins the handler's default `bq`, which another `bq` would replace.
        return search.plus([("json.queries.bq", lenient.dumps(any_of(boosts)))]) if boosts else search

    def _failing(
        self, texts: dict[str, str], indexed: set[str], question: Thicket, kind: str, until: float
    ) -> set[str]:
        """The keys of the texts that are not as they were indexed, and now lack the words together."""
        version = self._scorer.reranker.analyser.version
        edited = {key: text for key, text in texts.items() if digest(version, text) not in indexed}
        if not (readable := {key: text for key, text in edited.items() if len(text) <= PASSAGE_CHARACTERS}):
            return set(edited)
        thickets = dict(zip(readable, self._scorer.thickets(list(readable.values()), until), strict=True))

        def passing() -> set[str]:
            return {key for key, thicket in thickets.items() if together(question, thicket, kind) == 1}

        return edited.keys() - self._scorer.run(passing, until, sum(map(len, readable.values())))
