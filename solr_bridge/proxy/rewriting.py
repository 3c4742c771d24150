"""The changes to a search that hold whichever order is served, so that all its pages see the same hits."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from ..client import Parameters
from ..handlers import fixed_parser
from ..queries import TO_HIGHLIGHT, PlainWords, plain_words, spoken
from . import lenient
from .facts import Facts
from .options import is_true, matches_all
from .search import Search, texts


class Rewriter:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def with_question(
        self, search: Search, question: str, fields: Sequence[str]
    ) -> tuple[Search, PlainWords | None]:
        """Search for the words of `thicket.q`, which are also returned.

        A query of the client's own is kept, and then the question only orders its hits.
        """
        if not matches_all(search):
            return search, None
        query_fields = " ".join(self._facts.values(search, "qf") or search.every("df")[:1] or fields)
        words = plain_words(question, query_fields, fixed_parser(self._facts.handler(search)))
        return search.overriding(words.parameters).plus(self._texts(search, question, query_fields)), words

    def blanking(self, search: Search) -> Search:
        """Empty the old fields where the reply would hold them: `fl` has no way to leave one out."""
        if not (names := self._facts.old_fields(search)):
            return search
        plain = [value for name, value in search.parameters if name == "fl"]
        asked = [*(plain or self._facts.handler(search).get("fl", [])), *texts(search.json.get("fields"))]
        patterns = re.findall(r"[^\s,]+", " ".join(asked))
        shown = [name for name in names if any(fnmatchcase(name, each) for each in patterns or ["*"])]
        added = [*([] if patterns else ["*"]), *(f'{name}:[value v=""]' for name in shown)]
        # A JSON key adds to the field list, where a parameter would replace the handler's.
        return search.plus([("json.fields", lenient.dumps(added))]) if shown else search

    def _texts(self, search: Search, question: str, query_fields: str) -> Parameters:
        """These components read `q` unless they are given a text, and `q` is now a query of ours."""
        text, wanted = " ".join(spoken(question)), Parameters()
        if self._is_on(search, "hl") and not any(
            self._facts.values(search, name) for name, _ in TO_HIGHLIGHT
        ):
            wanted += TO_HIGHLIGHT
        if self._is_on(search, "suggest"):
            wanted += [("suggest.q", text)]
        if self._is_on(search, "spellcheck"):
            # A collation is that text corrected, and Solr may try it as `q`.
            trial = [("defType", "edismax"), *(("qf", field) for field in query_fields.split())]
            wanted += [("spellcheck.q", text), *((f"spellcheck.collateParam.{k}", v) for k, v in trial)]
        return [(name, value) for name, value in wanted if not self._facts.values(search, name)]

    def _is_on(self, search: Search, component: str) -> bool:
        return any(map(is_true, self._facts.values(search, component)[:1]))
