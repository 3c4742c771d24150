"""A client's search as one list of parameters, however it was sent, read by Solr's rules of precedence."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from email.message import Message
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

from ..client import Headers, Parameters
from ..errors import Refusal

_MOST_PARAMETERS = 10_000
_FORM = "application/x-www-form-urlencoded"
# The keys of the JSON Request API, and the parameters that they stand for.
_JSON_KEYS = {"query": "q", "filter": "fq", "fields": "fl", "offset": "start", "limit": "rows"}


def read_parameters(query: bytes, content_type: str, body: bytes) -> Parameters:
    """The URL's parameters, then the form's. A JSON body becomes a `json` parameter, as it does in Solr.

    Solr is sent these and never the client's bytes, so it cannot read a request otherwise than we did.
    """
    header = Message()
    header["Content-Type"] = content_type or _FORM
    kind = header.get_content_type()
    try:
        url_charset = dict(_form(query, "utf-8")).get("ie", "utf-8")
        parameters, charset = _form(query, url_charset), header.get_content_charset(url_charset)
        if kind == _FORM and not body.lstrip().startswith(b"{"):  # `curl -d` calls JSON a form.
            parameters += _form(body, charset)
        elif body.strip():
            if kind != _FORM and not kind.endswith("json"):
                raise Refusal(f"A search cannot be {kind}. Send a form or JSON.", 415)
            parameters.insert(0, ("json", body.decode(charset, "surrogateescape")))
    except (LookupError, ValueError) as error:
        raise Refusal(f"The request cannot be read ({error}). Send UTF-8 parameters.") from error
    return [(name, value) for name, value in parameters if name != "ie"]


def _form(data: bytes, charset: str) -> Parameters:
    text = data.decode(charset, "surrogateescape")
    return parse_qsl(text, True, encoding=charset, errors="surrogateescape", max_num_fields=_MOST_PARAMETERS)


@dataclass(frozen=True)
class Search:
    collection: str
    handler: str
    parameters: Parameters
    headers: Headers

    @classmethod
    def of(cls, collection: str, handler: str, parameters: Parameters, headers: Headers) -> Search:
        """JSON `params` join the list, or else any parameter that we add would hide its namesake there."""
        given, kept, moved = {name for name, _ in parameters}, [], []
        for name, value in parameters:
            request = _object(value) if name == "json" else None
            if request and isinstance(request.get("params"), dict):
                block = request.pop("params")
                moved += [(key, text) for key in block if key not in given for text in texts(block[key])]
                given.update(block)
                value = json.dumps(request)
            kept.append((name, value))
        try:
            "".join(name + value for name, value in moved).encode()
        except UnicodeEncodeError as error:
            raise Refusal("The JSON params hold half a surrogate pair. Send whole characters.") from error
        return cls(collection, handler, kept + moved, headers)

    @property
    def path(self) -> str:
        return f"{self.collection}/{self.handler}"

    @cached_property
    def readable(self) -> bool:
        """Solr also takes JSON with bare keys, single quotes and comments. We only forward that."""
        return all(_object(value) is not None for name, value in self.parameters if name == "json")

    def get(self, name: str) -> Any:
        """The value that Solr will use: the JSON Request API's last, or else the first parameter's."""
        if name in self._json:
            return self._json[name][-1]
        return next((value for key, value in self.parameters if key == name), None)

    def every(self, name: str) -> list[str]:
        """For the parameters whose values add up, such as `fl` and `fq`."""
        plain = [value for key, value in self.parameters if key == name]
        return plain + [text for value in self._json.get(name, []) for text in texts(value)]

    def plus(self, parameters: Parameters) -> Search:
        return replace(self, parameters=self.parameters + parameters)

    def without(self, unwanted: Callable[[str], object]) -> Search:
        """Drop parameters by name, and the JSON keys that stand for them."""
        kept = []
        for name, value in self.parameters:
            if name == "json" and (request := _object(value)):
                rest = {key: item for key, item in request.items() if not unwanted(_JSON_KEYS.get(key, key))}
                kept.append((name, value if len(rest) == len(request) else json.dumps(rest)))
            elif not unwanted(_meaning(name)):
                kept.append((name, value))
        return replace(self, parameters=kept)

    def overriding(self, parameters: Parameters) -> Search:
        names = {name for name, _ in parameters}
        return self.without(names.__contains__).plus(parameters)

    @cached_property
    def _json(self) -> dict[str, list[Any]]:
        requests = [_object(value) or {} for name, value in self.parameters if name == "json"]
        for name, value in self.parameters:
            if name.startswith("json."):
                key = name.removeprefix("json.")
                requests.append(_object(f"{{{json.dumps(key)}:{value}}}") or {key: value.strip("'")})
        found: dict[str, list[Any]] = {}
        for request in requests:
            for key in request.keys() & {*_JSON_KEYS, "sort"}:
                found.setdefault(_JSON_KEYS.get(key, key), []).append(request[key])
        return found


def texts(value: object) -> Iterator[str]:
    """A JSON value as the values of a parameter."""
    for item in value if isinstance(value, list) else [value]:
        if item is not None:
            yield item if isinstance(item, str) else json.dumps(item)


def _meaning(name: str) -> str:
    """`json.limit` stands for `rows`, and `json.facet.colours` for `facet`."""
    if not name.startswith("json."):
        return name
    key = name.split(".")[1]
    return _JSON_KEYS.get(key, key if key in ("sort", "facet") else name)


def _object(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text, object_pairs_hook=_unrepeated)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("Solr merges repeated keys, where Python keeps the last.")
    return found
