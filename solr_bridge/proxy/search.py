"""A client's search as one list of parameters, however it was sent, read by Solr's rules of precedence."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..client import Headers, Parameters, Wait
from ..errors import Refusal
from . import lenient

# The keys of the JSON Request API, and the parameters that they stand for.
JSON_KEYS = {"query": "q", "filter": "fq", "fields": "fl", "offset": "start", "limit": "rows", "sort": "sort"}
_JSON_PATH = re.compile(r"json(?:\.[^.\\]+){0,100}")  # Solr skips an empty key, and decodes backslashes.


@dataclass(frozen=True)
class Search:
    """Its JSON is strict: see `reading.resolved`."""

    collection: str
    handler: str
    parameters: Parameters
    headers: Headers
    wait: Wait = field(default_factory=Wait)  # Shared by every search that is made from this one.

    @property
    def path(self) -> str:
        return f"{self.collection}/{self.handler}"

    def get(self, name: str) -> Any:
        """The value that Solr will use: the JSON Request API's, or else the first parameter's."""
        if (value := self._from_json(name)) is not None:
            return value
        return next((value for key, value in self.parameters if key == name), None)

    def every(self, name: str) -> list[str]:
        """For the parameters whose values add up, such as `fl` and `fq`."""
        return [value for key, value in self.parameters if key == name] + list(texts(self._from_json(name)))

    def plus(self, parameters: Parameters) -> Search:
        return replace(self, parameters=self.parameters + parameters)

    def without(self, unwanted: Callable[[str], object]) -> Search:
        """Drop parameters by name, and the JSON keys that stand for them."""
        kept = []
        for name, value in self.parameters:
            if name == "json" and isinstance(request := json.loads(value), dict):
                rest = {key: item for key, item in request.items() if not unwanted(_meaning(f"json.{key}"))}
                kept.append((name, value if len(rest) == len(request) else lenient.dumps(rest)))
            elif not unwanted(_meaning(name)):
                kept.append((name, value))
        return replace(self, parameters=kept)

    def overriding(self, parameters: Parameters) -> Search:
        names = {name for name, _ in parameters}
        return self.without(names.__contains__).plus(parameters)

    @cached_property
    def json(self) -> dict[str, Any]:
        """The `json` parameters and then the `json.*` ones, merged as Solr merges them."""
        merged: dict[str, Any] = {}
        for name, text in sorted(self.parameters, key=lambda parameter: parameter[0] != "json"):
            if is_json(name) and (value := json.loads(text)) is not None:
                _merge(merged, json_under(name, value))
        return merged

    def _from_json(self, name: str) -> Any:
        return next((self.json.get(key) for key, meant in JSON_KEYS.items() if meant == name), None)


def is_json(name: str) -> bool:
    return name.partition(".")[0] == "json" and name not in ("json.nl", "json.wrf")


def json_under(name: str, value: Any) -> dict[str, Any]:
    """`json.facet.colours=X` is the request {"facet": {"colours": X}}."""
    if not _JSON_PATH.fullmatch(name):
        raise Refusal(f"{name[:80]!r} is no path into a JSON request. Use plain keys, with a dot between.")
    for key in reversed(name.split(".")[1:]):
        value = {key: value}
    if not isinstance(value, dict):
        raise Refusal("The JSON request is not an object. Put it in braces.")
    return value


def texts(value: object) -> Iterator[str]:
    """A JSON value as the values of a parameter."""
    for item in listed(value):
        yield item if isinstance(item, str) else json.dumps(item)


def listed(value: object) -> list[Any]:
    return [item for item in (value if isinstance(value, list) else [value]) if item is not None]


def _merge(merged: dict[str, Any], more: dict[str, Any]) -> None:
    for key, value in more.items():
        if key in merged and key in ("filter", "fields"):
            merged[key] = listed(merged[key]) + listed(value)
        elif isinstance(merged.get(key), dict) and isinstance(value, dict):
            _merge(merged[key], value)
        else:
            merged[key] = value


def _meaning(name: str) -> str:
    """`json.limit` stands for `rows`, and `json.facet.colours` for `facet`."""
    if not name.startswith("json."):
        return name
    key = name.split(".")[1]
    return JSON_KEYS.get(key, key if key == "facet" else name)
