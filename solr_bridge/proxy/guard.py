"""Only searches of the allowed collections reach Solr, and none that would send Solr somewhere else."""

import posixpath
import re
from collections.abc import Iterator

from ..client import Parameters
from ..errors import Refusal
from ..settings import Settings

_SEARCH_PATH = re.compile(r"/(?:solr|api/(?:c|cores|collections))/(\w[\w.-]*(?:,\w[\w.-]*)*)/(.+)", re.ASCII)
# A prefix counts too: `shards.qt`, and the `NAME.collection` of a subquery. A macro can spell any name.
_ROUTING = re.compile(
    r"(?:^|\.)(?:shards|qt|collection|distrib|isShard|shard\.url|shards\.purpose|stream\..*)$|\$\{", re.DOTALL
)
_JOIN = re.compile(r"\b(fromIndex|solrUrl|zkHost)[\"']?\s*[=:]")
# Solr's lenient JSON: a comment, a string in either quotes, a bare word, or punctuation.
_JSON_TOKEN = re.compile(
    r"""(?://|\#)[^\n]*|/\*.*?(?:\*/|\Z)|"((?:[^"\\]++|\\.)*+)"?|'((?:[^'\\]++|\\.)*+)'?"""
    r"""|([^\s\ufeff{}\[\]:,"'\#]+)|([{}\[\]:,])""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\(.)", re.DOTALL)


def search_target(path: str, settings: Settings) -> tuple[str, str]:
    """The collection and the handler. Solr resolves `..`, so we do it first and forward only the result."""
    match = _SEARCH_PATH.fullmatch(posixpath.normpath("/" + path.lstrip("/")))
    if not match or match[1] == "admin" or match[2] not in settings.handlers:
        handlers = "|".join(settings.handlers)
        raise Refusal(f"Only /solr/COLLECTION/{handlers} is proxied. Send other requests to Solr.", 403)
    if settings.collections and not set(match[1].split(",")) <= set(settings.collections):
        raise Refusal(f"The collection {match[1]} is not served here. Allow it with --collection.", 403)
    return match[1], match[2]


def check_parameters(parameters: Parameters, settings: Settings) -> None:
    for name in _routing_names(parameters):
        if name not in settings.allowed_parameters:
            raise Refusal(
                f"The parameter {name[:80]!r} could send Solr to another handler, collection or host. "
                "Remove it, or allow it with --allow-parameter.",
                403,
            )


def json_keys(text: str) -> Iterator[tuple[str, str]]:
    """Each key of a JSON text, strict or lenient, after the top-level key that it is under."""
    depth, top, last = 0, "", None
    for token in _JSON_TOKEN.finditer(text):
        mark = token[4]
        if mark is None:
            last = token[token.lastindex] if token.lastindex else last
            continue
        if last is not None and mark in ":{":  # The colon before an object is optional.
            key = _ESCAPE.sub(lambda escape: escape[2] or chr(int(escape[1], 16)), last)
            top = key if depth == 1 else top
            yield top, key
        depth += (mark in "{[") - (mark in "}]")
        last = None


def _routing_names(parameters: Parameters) -> Iterator[str]:
    for name, value in parameters:
        names = [] if name.startswith(("json.facet.", "json.queries.")) else [name]
        if name == "json":
            names += [key for top, key in json_keys(value) if top == "params"]
        elif name == "json.params":
            names += [key for _, key in json_keys(value)]
        yield from filter(_ROUTING.search, names)
        if name != "thicket.q":
            yield from _JOIN.findall(value)
