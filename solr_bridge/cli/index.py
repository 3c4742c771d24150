"""`thicket-solr index`: analyse a collection ahead of time."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Annotated

from thicket import settings as shared
from thicket.cli import bulk
from thicket.cli import options as model
from thicket.cli.console import progress, tell
from thicket.errors import InputError, ThicketError
from thicket.limits import PASSAGE_CHARACTERS

from . import options
from .config import Config

if TYPE_CHECKING:
    from ..indexing.follower import Follower
    from ..indexing.indexer import Tally

Collections = Annotated[
    list[str], options.option("collection", "NAME", "The collection or core. Repeat it for several.")
]
Follow = Annotated[bool, options.option("follow", None, "Stay running, and pick up adds, edits and deletes.")]
Interval = Annotated[
    float, options.option("interval", "SECONDS", "How often --follow looks for changes.", min=0.01, max=86400)
]


def index(
    solr: Annotated[str, options.URL],
    collection: Collections,
    field: Annotated[list[str], options.FIELDS],
    config: Config = None,
    companion: options.Companion = None,
    follow: Follow = False,
    interval: Interval = 5,
    solr_timeout: options.Timeout = 300,
    analysis_field: options.Analysis = None,
    context_field: options.Context = None,
    connected_field: options.Connected = None,
    workers: bulk.Workers = None,
    scheduler: bulk.Scheduler = None,
    store: model.Store = None,
    parser: model.Parser = shared.DEFAULT_PARSER,
    encoder: model.Encoder = shared.DEFAULT_ENCODER,
    device: model.Device = "cpu",
) -> None:
    """Analyse a collection ahead of time, without changing it. Run it again to resume or to catch up."""
    from thicket.analysis import Analyser
    from thicket.analysis.pipeline import Pipeline

    from ..client import Solr
    from ..indexing.destinations import CompanionCollection, LocalStore
    from ..indexing.follower import Follower
    from ..indexing.indexer import Indexer
    from ..indexing.source import Source

    fields, collections = options.names(field), options.names(collection)
    if not collections:
        raise InputError("--collection is empty. Name a collection or core.")
    options.check_solr_names(fields, collections, companion)
    client = Solr(solr, timeout=solr_timeout)
    sources = [Source(client, name, fields) for name in collections]
    analyser = Analyser(Pipeline(parser=parser, encoder=encoder, device=device), store)
    with (
        _until_stopped() if follow else nullcontext(),
        bulk.chosen_executor(scheduler, workers) as (executor, count),
    ):
        followers = []
        for source in sources:
            where = client, source.name, analyser
            destination = CompanionCollection(*where, companion) if companion else LocalStore(*where)
            followers.append(
                Follower(Indexer(source, destination, analyser, executor=executor, workers=count))
            )
            with progress(f"Analysing {source.name}", source.count()) as advance:
                tally = followers[-1].start(advance)
            _report(tally, destination.place)
        if follow:
            _follow(followers, interval)


@contextmanager
def _until_stopped() -> Iterator[None]:
    """SIGTERM and Ctrl-C are how a follower ends, so neither is an error."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _follow(followers: "list[Follower]", interval: float) -> None:
    """Outlasts Solr's restarts, and tells of each trouble once."""
    tell(f"Following changes every {interval:g} s.")
    troubles: dict[str, str] = {}
    while True:
        time.sleep(interval)
        for follower in followers:
            name = follower.indexer.source.name
            try:
                tally = follower.step()
            except ThicketError as error:
                follower.distrust()
                if troubles.get(name) != str(error):
                    tell(f"{name} is falling behind, and will be tried again. {error}")
                troubles[name] = str(error)
            else:
                if troubles.pop(name, None) or tally.written or tally.dropped:
                    tell(
                        f"{name} is up to date ({tally.written:,} new or changed, {tally.dropped:,} dropped)."
                    )


def _report(tally: "Tally", place: str) -> None:
    done = f"{tally.analysed:,} newly analysed" + (f", {tally.dropped:,} dropped" if tally.dropped else "")
    tell(f"Indexed {tally.documents - len(tally.oversized):,} documents in {place} ({done}).")
    if tally.empty:
        tell(f"{tally.empty:,} of them have no text in those fields.")
    if tally.oversized:
        tell(
            f"Left out {len(tally.oversized):,} of over {PASSAGE_CHARACTERS:,} characters, such as "
            f"{tally.oversized[0]!r}. They will keep the rank that Solr gives them."
        )
