"""Only searches of the served collections reach Solr, and none that could show it another collection."""

import json
import posixpath
import re
from typing import Any, NoReturn

from ..companion import HANDLER, names_companion
from ..errors import Refusal
from ..settings import Settings
from . import allowed
from .options import is_option
from .reading import has_macro
from .search import JSON_KEYS, Search, is_json, json_under, listed
from .syntax import SPACE, Block, Scanner, Setting

_SEARCH_PATH = re.compile(r"/(?:solr|api/(?:c|cores|collections))/(\w[\w.-]*(?:,\w[\w.-]*)*)/(.+)", re.ASCII)
_NESTED_JSON = re.compile(r"(?!f\.).*\.json(?:\..*)?", re.DOTALL)  # `f.json.facet.limit` is about a field.
_REFERENCE = re.compile(rf"""\${SPACE}*+["']?([\w.]+)""")
_ALIAS = re.compile(rf"(?:^|,|{SPACE})([A-Za-z_][\w-]*){SPACE}*:{SPACE}*\Z", re.ASCII)
_LONGEST_ALIAS = 200
_MOST_SUBQUERIES = 100
_KEY = re.compile(r"[A-Za-z_][\w.]*", re.ASCII)
_TAGS = re.compile(r"#[\w.,-]+")
_EMBEDDING = re.compile(r"_query_|_val_")
_ELSEWHERE = re.compile(r"fromIndex|solrUrl|zkHost")


def search_target(path: str, settings: Settings) -> tuple[str, str]:
    """The collection and the handler. Solr resolves `..`, so we do it first and forward only the result."""
    match = _SEARCH_PATH.fullmatch(posixpath.normpath("/" + path.lstrip("/")))
    if not match or match[1] == "admin" or match[2] not in settings.handlers:
        handlers = "|".join(settings.handlers)
        raise Refusal(f"Only /solr/COLLECTION/{handlers} is proxied. Send other requests to Solr.", 403)
    if names_companion(match[1], settings.companion) or match[2] == HANDLER:
        raise Refusal("A companion is never served. Search the collection that it belongs to.", 403)
    if settings.collections and not set(match[1].split(",")) <= set(settings.collections):
        raise Refusal(f"The collection {match[1]} is not served here. Allow it with --collection.", 403)
    return match[1], match[2]


def check_search(search: Search, settings: Settings) -> None:
    """`search` must be `resolved`, so that it is the request as Solr will read it."""
    _Guard(search, settings).check()


class _Guard:
    """Any parameter can be named from a query with `$`, so every value is checked as if it were one."""

    def __init__(self, search: Search, settings: Settings) -> None:
        self._search = search
        self._settings = settings
        self._scanner = Scanner()
        self._values: dict[str, list[str]] = {}  # Every reading of each parameter.
        self._subqueries: set[str] = set()  # The prefixes of their parameters.

    def check(self) -> None:
        expands = self._search.get("expandMacros") in (None, "true")
        for name, value in self._search.parameters:
            if is_option(name):
                continue  # Solr never sees it.
            if expands and (has_macro(name) or has_macro(value)):
                _refuse(
                    f"a macro is left in {name[:80]!r}", "Send text with expandMacros=false, or as thicket.q."
                )
            if not is_json(name):
                self._parameter(name, value)
            elif (part := json.loads(value)) is not None:
                self._request(json_under(name, part))
        if len(self._subqueries) > _MOST_SUBQUERIES:
            raise Refusal(f"The request has over {_MOST_SUBQUERIES} subqueries. Send fewer.", 413)
        for prefix in self._subqueries:
            self._subquery(prefix)
        self._embedded()

    def _parameter(self, name: str, value: str) -> None:
        self._setting(Setting(name, value))
        if (self._search.handler, name) == ("admin/ping", "action") and value.lower() not in (
            "ping",
            "status",
        ):
            raise Refusal(
                "A ping through the sidecar cannot switch Solr's health check. Send it to Solr.", 403
            )
        if _NESTED_JSON.fullmatch(name) and name not in self._settings.allowed_parameters:
            _refuse(f"{name[:80]!r} nests a JSON request", "Give the subquery plain parameters.")
        if "." in name and has_macro(value):  # A subquery expands them anew, from each document's fields.
            _refuse(f"a macro is left in {name[:80]!r}", "In a subquery, write {!terms f=id v=$row.FIELD}.")
        self._text(name, value)

    def _text(self, name: str, text: str) -> None:
        readings = self._scanner.readings(text)
        self._values.setdefault(name, []).extend(readings)
        for reading in readings:
            as_text = {place for block in self._scanner.blocks(reading, "{!") for place in self._query(block)}
            references = _REFERENCE.finditer(reading if "." in name else "")
            if any(found[1].startswith("row.") and found.start() not in as_text for found in references):
                _refuse("a $row value would be read as a query", "Use it as in {!terms f=id v=$row.FIELD}.")
            if name.rpartition(".")[2] == "fl":
                for block in self._scanner.blocks(reading, "["):
                    self._transformer(name.removesuffix("fl"), reading, block)

    def _setting(self, setting: Setting) -> None:
        """A parameter, local or not: Solr looks for most of them in both places."""
        name, value, reference = setting
        if name.rpartition(".")[2] in ("defType", "qparser"):
            self._plugin("query parser", setting, allowed.PARSERS)
        if not (routing := allowed.ROUTING.search(name)):
            return
        if name in self._settings.allowed_parameters:
            if self._settings.companion and (reference is not None or self._names_companion(value)):
                _refuse(f"{name[:80]!r} could name the companion, which is never served", "Name another.")
        elif reference is not None or not self._stays(routing[1], value):
            _refuse(
                f"{name[:80]!r} chooses a handler, collection or host", "Remove it, or use --allow-parameter."
            )

    def _stays(self, name: str, value: str) -> bool:
        if name == "qt":
            return value.removeprefix("/") in self._settings.handlers
        own = self._search.collection.split(",")
        return name in ("collection", "fromIndex") and set(value.split(",")) <= set(own)

    def _names_companion(self, text: str) -> bool:
        return names_companion(text, self._settings.companion)

    def _plugin(self, kind: str, named: Setting, known: frozenset[str]) -> None:
        if named.reference is not None:
            _refuse(f"a {kind} is named through ${named.value[:80]}", "Write its name out.")
        if named.value and named.value not in known and named.value not in self._settings.allowed_plugins:
            _refuse(
                f"we do not know the {kind} {named.value[:80]!r}",
                "Send plain text as thicket.q, or allow a plug-in with --allow-plugin.",
            )

    def _query(self, block: Block) -> list[int | None]:
        """Returns where it has references whose values Solr will take as text."""
        parser = block.type or Setting("type", "lucene")
        self._plugin("query parser", parser, allowed.PARSERS)
        for setting in block.settings:
            self._setting(setting)
            if parser.value == "join" and "fromIndex" not in self._settings.allowed_parameters:
                _check_join(setting)
        takes_text = allowed.ROW_SETTINGS | ({"v"} if parser.value in allowed.ROW_PARSERS else set())
        return [setting.reference for setting in block.settings if setting.name in takes_text]

    def _transformer(self, prefix: str, reading: str, block: Block) -> None:
        if block.type:
            self._plugin("transformer", block.type, allowed.TRANSFORMERS)
        for setting in block.settings:
            self._setting(setting)
            if setting.name == "fl" and setting.reference is not None:
                _refuse("a transformer's fl is given through $", "Write the fields out.")
        if block.type and block.type.value == "subquery":
            if not (alias := _ALIAS.search(reading, max(0, block.start - _LONGEST_ALIAS), block.start)):
                _refuse("a subquery has no plain name", "Write it as NAME:[subquery].")
            self._subqueries.add(f"{prefix}{alias[1]}.")

    def _subquery(self, prefix: str) -> None:
        own = {name.removeprefix(prefix): name for name in self._values if name.startswith(prefix)}
        named = {
            found
            for name in own.values()
            for text in self._values[name]
            for found in _REFERENCE.findall(text)
        }
        for short, name in own.items():
            nested = f"{prefix}{short.partition('.')[0]}." in self._subqueries
            known = short in allowed.SUBQUERY_PARAMETERS or allowed.ROUTING.search(short)  # Checked already.
            if not (known or nested or short in named or name in self._settings.allowed_parameters):
                _refuse(f"we do not know {name[:80]!r} in a subquery", "Remove it, or use --allow-parameter.")
        if "qt" not in own and "select" not in self._settings.handlers:
            _refuse(
                "a subquery runs in /select, which is not served", f"Name a served handler in {prefix}qt."
            )

    def _embedded(self) -> None:
        """eDisMax rewrites the text that it passes to `_query_` and `_val_`, so our reading is inexact."""
        readings = [reading for each in self._values.values() for reading in each]
        if any(map(_EMBEDDING.search, readings)):
            words = {word for reading in readings for word in _ELSEWHERE.findall(reading)}
            if words - {*self._settings.allowed_parameters} or (
                words and any(map(self._names_companion, readings))
            ):
                _refuse(f"it has {min(words)} beside _query_ or _val_", "Remove one of them.")

    def _request(self, request: dict[str, Any]) -> None:
        """The JSON Request API. Solr merges several requests key by key, so each can be checked alone."""
        for key, value in request.items():
            if key == "facet":
                self._facet(value)
            elif key == "queries" and isinstance(value, dict):
                for name, queries in value.items():
                    self._queries(name, queries)
            elif key in ("query", "filter"):
                self._queries(JSON_KEYS[key], value)
            elif key in JSON_KEYS and not any(isinstance(item, dict | list) for item in listed(value)):
                for item in listed(value):
                    self._parameter(JSON_KEYS[key], str(item))
            else:
                _refuse(f"we cannot read {key[:80]!r} in the JSON request", "See Solr's JSON Request API.")

    def _queries(self, name: str, queries: object) -> None:
        for query in listed(queries):
            self._parameter(name, query if isinstance(query, str) else self._as_local_parameters(name, query))

    def _as_local_parameters(self, name: str, query: object) -> str:
        """Solr pastes a JSON query's keys into local parameters unquoted, so they must be plain."""
        if not isinstance(query, dict) or len(query) != 1:
            _refuse("a JSON query must have one key, its parser", "Correct it.")
        ((parser, given),) = query.items()
        if _TAGS.fullmatch(parser):
            return given if isinstance(given, str) else self._as_local_parameters(name, given)
        if parser == "param":
            parser, given = "query", query
        keys = [parser, *given] if isinstance(given, dict) else [""]
        if not all(map(_KEY.fullmatch, keys)):
            _refuse(f"the JSON query {parser[:80]!r} is not an object with plain keys", "Correct it.")
        pairs = [("query", given)] if given.keys() == {"param"} else given.items()
        settings = [
            f"{'v' if key == 'query' else key}={self._as_value(name, item)}"
            for key, value in pairs
            for item in listed(value)
        ]
        return f"{{!{parser} {' '.join(settings)}}}"

    def _as_value(self, name: str, value: object) -> str:
        if isinstance(value, dict) and value.keys() == {"param"}:
            if not _KEY.fullmatch(str(value["param"])):
                _refuse("a JSON query's param is not a plain name", "Correct it.")
            return f"${value['param']}"
        if isinstance(value, int | float):
            return str(value)
        text = value if isinstance(value, str) else self._as_local_parameters(name, value)
        self._text(name, text)
        return text if re.fullmatch(r"[\w./-]+", text) else "$nested"

    def _facet(self, value: object) -> None:
        if isinstance(value, dict):
            for key, item in value.items():
                if key in ("join", "graph") and isinstance(item, dict):
                    for setting, given in item.items():
                        self._setting(Setting(setting, str(given)))
                self._facet(item)
        elif isinstance(value, list):
            for item in value:
                self._facet(item)
        elif isinstance(value, str):
            self._text("facet", value)


def _check_join(setting: Setting) -> None:
    if setting.name == "method":
        known = setting.reference is None and setting.value in allowed.JOIN_METHODS
    else:
        known = setting.name in allowed.JOIN_SETTINGS or setting.name == "fromIndex"  # Checked already.
    if not known:
        _refuse(f"a join has {setting.name[:80]}={setting.value[:80]}", "Join within the collection.")


def _refuse(cause: str, way_out: str) -> NoReturn:
    raise Refusal(f"This search might reach beyond its collection: {cause}. {way_out}", 403)
