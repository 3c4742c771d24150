"""A site's `bq`, `bf` and `boost`: how much they add to and multiply each score, and our order under them.

Solr's score is (text + added) * factor. We ask Solr for the last two beside each hit.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..client import Parameters
from ..queries import quoted
from .search import Search, listed
from .syntax import Setting, local_parameters

ADDED, FACTOR = "thicket_added", "thicket_factor"
_RULES = {"edismax": ("bq", "bf", "boost"), "dismax": ("bq", "bf"), "boost": ("boost",)}
_LEAST = 0.02  # Of the best text score. A hit that shares no word must still feel its factor.


class Boosts(NamedTuple):
    """Those that a search may have. Without a parser of its own, only Solr's echo tells if they apply."""

    parser: str | None
    local: list[Setting]

    def fields(self) -> list[str]:
        return [f"{ADDED}:query($thicket.added)", f"{FACTOR}:query($thicket.factor)"]

    def parameters(self, key: str) -> Parameters:
        """Queries for everything that carry only the boosts. They inherit the request's and the handler's."""

        def query(score: int, *kept: str) -> str:
            own = [
                f"{name}={f'${value}' if reference is not None else quoted(value)}"
                for name, value, reference in self.local
                if name in kept
            ]
            blanks = [f"{name}=''" for name in _RULES["edismax"] if name not in kept]
            return f"{{!edismax qf={key} q.alt='*:*^={score}' {' '.join(own + blanks)} v=''}}"

        return [("thicket.added", query(0, "bq", "bf")), ("thicket.factor", query(1, "boost"))]

    def applied(self, default_parser: str | None) -> list[str]:
        """The fields whose values are part of the score."""
        rules = _RULES.get(self.parser or default_parser or "", ())
        return [field for field, rule in ((ADDED, "bq"), (FACTOR, "boost")) if rule in rules]


def boosts_of(search: Search, values: Callable[[str], list[str]]) -> Boosts | None:
    """`values` gives a parameter's, the handler's included."""
    parser, settings = own_parser(search)
    settings = [
        each._replace(name="boost") if (parser, each.name) == ("boost", "b") else each for each in settings
    ]
    rules = _RULES.get(parser or "edismax", ())
    local = [each for each in settings if each.name in rules]
    return Boosts(parser, local) if local or any(any(values(rule)) for rule in rules) else None


def own_parser(search: Search) -> tuple[str | None, list[Setting]]:
    """The parser that the query names, and its local parameters."""
    query = search.get("q")
    if isinstance(query, dict):
        ((parser, given),) = query.items()
        pairs = given.items() if isinstance(given, dict) else ()
        items = [(name, item) for name, value in pairs for item in listed(value)]
        return parser, [Setting(name, str(item)) for name, item in items if not isinstance(item, dict)]
    settings = local_parameters(str(query or ""))
    return next((each.value for each in settings if each.name == "type"), None), settings


def text_scores(scores: np.ndarray, added: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """What Solr's scores would be without the boosts. A factor of 0 leaves no trace of one."""
    if not added.any() and (factors == 1).all():
        return scores
    return (np.divide(scores, factors, out=np.zeros(len(scores)), where=factors > 0) - added).clip(min=0)


def boosted_order(text: np.ndarray, added: np.ndarray, factors: np.ndarray) -> list[int]:
    """The arrays are in our order. Our nth hit takes Solr's nth best text score, and then its own boosts.

    So a boost moves a hit as far in our order as it would move the hit of that rank in Solr's.

    >>> boosted_order(np.array([1.0, 4, 2]), np.zeros(3), np.array([1, 1, 3]))
    [0, 2, 1]
    """
    scale = np.sort(text)[::-1].clip(min=_LEAST * (text.max(initial=0) or 1))
    return np.argsort(-(scale + added) * factors, kind="stable").tolist()
