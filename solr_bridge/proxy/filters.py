"""A client's filters, in every form that Solr takes them, and the searches that leave some of them open."""

import re
from collections.abc import Callable
from typing import Any

from . import lenient
from .search import Search, listed
from .syntax import local_parameters

Filter = str | dict[str, Any]

_EVERYTHING = "*:*"
_EXCLUSION = re.compile(r"""(?:\bex\s*=|excludeTags\W{0,3}?[:=])\s*(\[[^\]]*|"[^"]*|'[^']*|[^\s}]*)""")
_FIELD = re.compile(r"([\w.]+)\\?:")
_NAME = re.compile(r"[\w.$-]+")


def with_filters(search: Search, change: Callable[[Filter], Filter]) -> Search:
    """The same object if nothing changes.

    Each keeps its form, since an `fq` replaces the handler's default and a JSON filter adds to it.
    """
    given = [value for name, value in search.parameters if name == "fq"], listed(search.json.get("filter"))
    plain, in_json = changed = tuple(list(map(change, queries)) for queries in given)
    if changed == given:
        return search
    return search.without("fq".__eq__).plus(
        [*(("fq", str(query)) for query in plain), ("json.filter", lenient.dumps(in_json))]
    )


def without_collapse(search: Search) -> Search:
    return _opened(search, lambda query: _settings(query).get("type") == "collapse")


def behind_facets(search: Search) -> Search:
    """Without the filters that facets exclude by their tags."""
    exclusions = " ".join(found for _, value in search.parameters for found in _EXCLUSION.findall(value))
    excluded = set(_NAME.findall(exclusions))

    def is_excluded(query: Filter) -> bool:
        tags = set(_NAME.findall(_settings(query).get("tag", "")))
        return bool(tags and excluded and ("$" in f"{exclusions}{tags}" or tags & excluded))

    return _opened(search, is_excluded)


def before_drilling_down(search: Search) -> Search:
    """Without the filters on the fields that it asks facets for, too."""
    facets = [value for name, value in search.parameters if name.partition(".")[0] == "facet"]
    faceted = set(_NAME.findall(f"{facets} {search.json.get('facet', '')}"))

    def drills(query: Filter) -> bool:
        return not faceted.isdisjoint([_settings(query).get("f"), *_FIELD.findall(str(query))])

    return _opened(behind_facets(search), drills)


def _opened(search: Search, unwanted: Callable[[Filter], bool]) -> Search:
    return with_filters(search, lambda query: _EVERYTHING if unwanted(query) else query)


def _settings(query: Filter) -> dict[str, str]:
    if isinstance(query, str):
        return {each.name: each.value for each in reversed(local_parameters(query))}
    ((parser, given),) = query.items()
    if parser.startswith("#"):
        return _settings(given) | {"tag": parser[1:]}
    return {**{name: str(given[name]) for name in given if isinstance(given, dict)}, "type": parser}
