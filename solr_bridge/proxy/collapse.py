"""`{!collapse}`: Solr shows the section of each group that it scores best, and must be made to show ours."""

import re
from collections.abc import Collection

from ..handlers import Echo
from ..queries import constant, one_of
from . import lenient
from .boosts import own_parser
from .filters import Filter, with_filters
from .search import Search
from .syntax import local_parameters

_START = re.compile(r"\A\{!\s*(?:type=)?collapse\b")
_OUR_CHOICE = "query($thicket.heads) desc, score desc"
_BY_SCORE = re.compile(r"\s*score(?:\s+desc\b.*)?\s*", re.DOTALL)
_FIELD = re.compile(r"\w[\w.-]*")


def collapsed_field(search: Search, used: Echo) -> str | None:
    """The field, if each group shows its best-scoring section and we can choose another."""
    for query in used.get("fq", []):
        settings = {
            name: value if reference is None else used.get(value, [""])[0]
            for name, value, reference in reversed(local_parameters(query))
        }
        if settings.get("type") == "collapse":
            # A site that shows the cheapest or the newest keeps that rule.
            by_score = "min" not in settings and _BY_SCORE.fullmatch(
                settings.get("max") or settings.get("sort") or "score"
            )
            boostable = (own_parser(search)[0] or used.get("defType", [""])[0]) in ("dismax", "edismax")
            if by_score and (boostable or with_filters(search, _choosing) is not search):
                return field if _FIELD.fullmatch(field := settings.get("field", "")) else None
    return None


def showing(search: Search, key: str, heads: Collection[str], lift: float) -> tuple[Search, float]:
    """Make `heads` stand for their groups. Also returns what was added to their scores for that.

    A handler's own collapse cannot be rewritten, so there a `bq` of `lift` puts them above their groups.
    """
    listed = [("thicket.heads", one_of(key, heads))]
    if (rewritten := with_filters(search, _choosing)) is not search:
        return rewritten.plus(listed), 0
    boost = "{!lucene}" + constant("({!query v=$thicket.heads})", lift)
    return search.plus([*listed, ("json.queries.bq", lenient.dumps(boost))]), lift


def _choosing(query: Filter) -> Filter:
    if isinstance(query, str):
        if any(each.name == "max" for each in local_parameters(query)):  # Solr takes only one of the two.
            return query
        return _START.sub(lambda start: f"{start[0]} sort='{_OUR_CHOICE}'", query)
    if isinstance(given := query.get("collapse"), dict) and "max" not in given:
        return {"collapse": given | {"sort": _OUR_CHOICE}}
    return query
