"""The changes to a search that hold whichever order is served, so that all its pages see the same hits."""

import re
import time
from collections.abc import Sequence
from fnmatch import fnmatchcase

from thicket.limits import check_question

from .. import contexts
from ..errors import Refusal, SolrError
from ..queries import plain_words
from ..scoring import Scorer
from ..settings import Settings
from .guard import json_keys
from .options import RequestOptions, matches_all
from .search import Search
from .window import Windows


class Rewriter:
    def __init__(self, windows: Windows, scorer: Scorer, settings: Settings) -> None:
        self._windows = windows
        self._scorer = scorer
        self._settings = settings

    def with_question(self, search: Search, question: str, fields: Sequence[str]) -> tuple[Search, int]:
        """Search for the words of `thicket.q`. Also returns how many had to be dropped.

        A query of the client's own is kept, and then the question only orders its hits.
        """
        if not matches_all(search) or _lenient_keys(search) & {"query", "q"}:
            return search, 0
        query_fields = self.values(search, "qf") or search.every("df")[:1] or fields
        parameters, dropped = plain_words(question, " ".join(query_fields))
        return search.overriding(parameters), dropped

    def with_contexts(self, search: Search, options: RequestOptions, question: str) -> Search:
        fields = self._settings.written.parts
        if options.require and options.require not in fields:
            raise Refusal(
                f"thicket.require={options.require} needs a field. "
                f"Give --{options.require}-field to thicket-solr index and serve."
            )
        if not options.require and options.prefer not in fields:
            return search
        try:
            check_question(question)
            until = time.monotonic() + (
                self._settings.patience if options.require else self._settings.deadline
            )
            asked = self._scorer.run(lambda: self._scorer.reranker.analyse(question), until)
        except Exception:
            if options.require:  # Without its filter, the reply would be wrong and not just in another order.
                raise
            return search  # Re-ranking will meet the same fault, and report it.
        if options.require:
            search = self._adding(search, "fq", contexts.all_together(asked, fields[options.require]))
        if options.prefer in fields:
            search = self._adding(search, "bq", contexts.pairs_together(asked, fields[options.prefer]))
        return search

    def blanking(self, search: Search) -> Search:
        """Empty our own fields where the reply would hold them: `fl` has no way to leave one out."""
        names = self._settings.written.names
        if not names:
            return search
        if _lenient_keys(search) & {"fields", "fl"}:
            # We cannot read this field list. A JSON key adds to it, where a parameter could replace it.
            return search.plus([("json.fields", f"'{name}:[value v=\"\"]'") for name in names])
        asked = ",".join(self.values(search, "fl")).strip(", ")
        patterns = re.split(r"[\s,]+", asked or "*")
        shown = [name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns)]
        blanks = [f'{name}:[value v=""]' for name in shown]
        return search.overriding([("fl", ",".join([asked or "*", *blanks]))]) if shown else search

    def values(self, search: Search, name: str) -> list[str]:
        """The client's values of a parameter, or else the handler's."""
        try:
            return search.every(name) or self._windows.handler_values(search, name)
        except SolrError:
            return []  # The search itself will meet the same error, and that one is relayed.

    def _adding(self, search: Search, name: str, value: str) -> Search:
        """A parameter of ours would switch off the handler's default for it, so that is repeated."""
        defaults = [] if search.every(name) else self.values(search, name)
        return search.plus([(name, each) for each in (*defaults, value)])


def _lenient_keys(search: Search) -> set[str]:
    """All that we know of JSON that only Solr can read."""
    requests = [] if search.readable else [value for name, value in search.parameters if name == "json"]
    return {key for text in requests for top, key in json_keys(text) if top in (key, "params")}
