"""`thicket-solr serve`: the proxy in front of Solr, and the re-rank routes."""

import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Annotated, Any

import typer

from thicket import settings as shared
from thicket.cli import options as model
from thicket.cli.console import tell
from thicket.errors import InputError
from thicket.limits import check_share

from ..settings import MAX_DEPTH, Settings
from . import options
from .config import Config
from .options import names, option

_HANDLER = re.compile(r"\w[\w-]*(?:[./]\w[\w-]*)*", re.ASCII)
_SERVER = "Server"
_MODEL_OPTIONS = ("store", "parser", "encoder", "method", "weights", "blend", "device")

Collections = Annotated[
    list[str] | None, option("collection", "NAME", "Serve only this collection. Repeat it for several.")
]
Handlers = Annotated[
    list[str] | None, option("handler", "NAME", "A search handler to proxy, in place of select and query.")
]
Allowed = Annotated[
    list[str] | None, option("allow-parameter", "NAME", "Let through a refused parameter, such as shards.")
]
Plugins = Annotated[
    list[str] | None,
    option("allow-plugin", "NAME", "Let through a query parser or transformer, such as ltr."),
]
Key = Annotated[str | None, option("unique-key", "NAME", "The unique key, if the schema cannot be read.")]
Depth = Annotated[int, option("depth", "N", "How many of Solr's hits to re-rank.", min=1, max=MAX_DEPTH)]
Connect = Annotated[
    float, option("connect-timeout", "SECONDS", "How long to wait for a connection.", min=0.001)
]
Host = Annotated[str, option("host", "ADDRESS", "Where to listen. 0.0.0.0 is every interface.", _SERVER)]
Port = Annotated[int, option("port", "N", "The port. 0 picks a free one.", _SERVER, min=0, max=65535)]
Workers = Annotated[int, option("workers", "N", "Processes, each with its own model.", _SERVER, min=1)]
Deadline = Annotated[
    float, option("deadline", "SECONDS", "Past this, a search gets Solr's order.", _SERVER, min=0, max=86400)
]
Patience = Annotated[
    float,
    option(
        "patience",
        "SECONDS",
        "Past this, a re-rank route or a pinned order gets a 503.",
        _SERVER,
        min=0,
        max=86400,
    ),
]
Queue = Annotated[int, option("queue", "N", "Jobs that each queue of a worker holds.", _SERVER, min=1)]
Body = Annotated[int, option("max-body", "BYTES", "The largest request body.", _SERVER, min=1)]
MinScore = Annotated[
    float | None, option("min-score", "S", "Leave out the hits that score below this, from 0 to 1.", "Model")
]
RawQ = Annotated[bool, option("raw-q", None, "Read q as a question in plain text, as thicket.q is read.")]
NoPlayground = Annotated[bool, option("no-playground", None, "Serve no page at /.", _SERVER)]
NoLog = Annotated[bool, option("no-request-log", None, "Print no line for each request.", _SERVER)]
LogQuestions = Annotated[bool, option("log-questions", None, "Put the question in that line.", _SERVER)]


def serve(
    context: typer.Context,
    config: Config = None,
    solr: Annotated[str | None, options.URL] = None,
    field: Annotated[list[str] | None, options.FIELDS] = None,
    collection: Collections = None,
    handler: Handlers = None,
    allow_parameter: Allowed = None,
    allow_plugin: Plugins = None,
    companion: options.Companion = None,
    unique_key: Key = None,
    raw_q: RawQ = False,
    depth: Depth = Settings.depth,
    solr_timeout: options.Timeout = Settings.solr_timeout,
    connect_timeout: Connect = Settings.connect_timeout,
    analysis_field: options.Analysis = None,
    context_field: options.Context = None,
    connected_field: options.Connected = None,
    host: Host = "127.0.0.1",
    port: Port = 8984,
    workers: Workers = 1,
    deadline: Deadline = Settings.deadline,
    patience: Patience = Settings.patience,
    queue: Queue = Settings.queue,
    max_body: Body = Settings.max_body,
    no_playground: NoPlayground = False,
    no_request_log: NoLog = False,
    log_questions: LogQuestions = False,
    store: model.Store = None,
    parser: model.Parser = shared.DEFAULT_PARSER,
    encoder: model.Encoder = shared.DEFAULT_ENCODER,
    method: model.Method = "thicket",
    weights: model.Weights = None,
    blend: model.Blend = shared.DEFAULT_BLEND,
    min_score: MinScore = None,
    device: model.Device = "cpu",
) -> None:
    """Serve the re-rank routes and the playground; with --solr, also stand in front of Solr."""
    from thicket import Reranker

    from ..web import server

    settings = settings_of(context.params)
    target = _checked_solr(settings)
    Reranker(**settings.model)  # Refuses bad options now, and loads nothing.
    listener = server.listen(host, port)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    tell(f"Serving at {address}" + (f", with {address}/solr in front of {target}" if target else ""))
    server.serve(settings, listener, workers)


def settings_of(given: Mapping[str, Any]) -> Settings:
    """From the values of `serve`'s options. Most have the name of their setting."""
    from thicket.analysis.workers import usable_cores

    check_share(given["min_score"], "--min-score")
    threads = None if given["workers"] == 1 else max(1, usable_cores() // given["workers"])
    return Settings(
        **{each.name: given[each.name] for each in fields(Settings) if each.name in given},
        fields=names(given["field"]),
        collections=names(given["collection"]),
        handlers=tuple(name.strip("/") for name in names(given["handler"])) or Settings.handlers,
        allowed_parameters=names(given["allow_parameter"]),
        allowed_plugins=names(given["allow_plugin"]),
        playground=not given["no_playground"],
        request_log=not given["no_request_log"],
        model={name: given[name] for name in _MODEL_OPTIONS} | {"threads": threads},
    )


def _checked_solr(settings: Settings) -> str | None:
    """Solr's URL, without any password."""
    from ..client import Solr
    from ..queries import check_names

    if not settings.solr:
        if settings.fields or settings.collections or settings.companion or settings.raw_q:
            raise InputError("Fields, collections and --raw-q need --solr. Give Solr's base URL too.")
        return None
    options.check_solr_names(settings.fields, settings.collections, settings.companion)
    check_names("field", filter(None, [settings.unique_key]))
    if odd := [name for name in settings.handlers if not _HANDLER.fullmatch(name)]:
        raise InputError(f"{odd[0]!r} is not a handler's name. Give one such as select.")
    return Solr(settings.solr).url
