"""What a search handler's configuration adds to a request, which only Solr's echo of it shows to a reader."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from .client import AS_JSON, Headers, Solr, Wait
from .documents import values
from .queries import NOTHING

Echo = dict[str, list[str]]


def echo(reply: Mapping[str, Any]) -> Echo:
    """The parameters that Solr used, in the reply to a request with `echoParams=all`."""
    used = reply.get("responseHeader", {}).get("params", {})
    return {name: list(values(used, name)) for name in used}


def handler_settings(solr: Solr, path: str, headers: Headers | None = None, wait: Wait | None = None) -> Echo:
    probe = [("q", NOTHING), ("defType", "lucene"), ("echoParams", "all")]
    probe += AS_JSON
    response, used = solr.post(path, probe, headers, wait), {}
    with suppress(ValueError):  # An error has the echo too, and a handler may need parameters that we lack.
        used = echo(response.json())
    used = used or echo(solr.read(response))
    return {name: given for name, given in used.items() if (name, given[0]) not in probe}


def fixed_parser(settings: Echo) -> str:
    """The parser that reads `q` when we ask for lucene. Only the handler's invariants make it another."""
    return settings.get("defType", ["lucene"])[0]
