"""`thicket-solr index`: analyse a collection ahead of time."""

from typing import TYPE_CHECKING, Annotated

from thicket import settings as shared
from thicket.cli import bulk
from thicket.cli import options as model
from thicket.cli.console import progress, tell
from thicket.limits import PASSAGE_CHARACTERS

from . import options
from .config import Config

if TYPE_CHECKING:
    from ..indexing.indexer import Tally


def index(
    solr: Annotated[str, options.URL],
    collection: Annotated[str, options.option("collection", "NAME", "The collection or core.")],
    field: Annotated[list[str], options.FIELDS],
    config: Config = None,
    companion: options.Companion = None,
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
    from ..indexing.indexer import Indexer
    from ..indexing.source import Source

    fields = options.names(field)
    options.check_solr_names(fields, [collection], companion)
    client = Solr(solr, timeout=solr_timeout)
    source = Source(client, collection, fields)
    analyser = Analyser(Pipeline(parser=parser, encoder=encoder, device=device), store)
    with (
        bulk.chosen_executor(scheduler, workers) as (executor, count),
        progress("Analysing documents", source.count()) as advance,
    ):
        indexer = Indexer(client, source, analyser, executor=executor, workers=count)
        if companion:
            indexer.fill_companion(companion, advance)
        else:
            indexer.fill_store(advance)
    _report(indexer.tally, f"the companion {companion}" if companion else str(analyser.store.path.parent))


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
