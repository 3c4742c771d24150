"""`thicket-solr index`: analyse a collection ahead of time."""

from typing import TYPE_CHECKING, Annotated

from thicket import settings as shared
from thicket.cli import bulk
from thicket.cli import options as model
from thicket.cli.console import progress, tell
from thicket.limits import PASSAGE_CHARACTERS

from ..settings import WrittenFields
from . import options

if TYPE_CHECKING:
    from ..indexing.indexer import Tally


def index(
    solr: Annotated[str, options.URL],
    collection: Annotated[str, options.option("collection", "NAME", "The collection or core.")],
    field: Annotated[list[str], options.FIELDS],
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
    """Analyse a collection ahead of time, by default without changing Solr. Run it again to resume."""
    from thicket.analysis import Analyser
    from thicket.analysis.pipeline import Pipeline

    from ..client import Solr
    from ..indexing.indexer import Indexer
    from ..indexing.schema import Schema
    from ..queries import check_names

    fields, written = options.names(field), WrittenFields(analysis_field, context_field, connected_field)
    options.checked_fields(fields, written)
    check_names("collection", [collection])
    client = Solr(solr, timeout=solr_timeout)
    schema = Schema(client, collection)
    schema.check_readable(list(fields))
    if written.names:
        schema.check_updatable(written)
    analyser = Analyser(Pipeline(parser=parser, encoder=encoder, device=device), store)
    with bulk.chosen_executor(scheduler, workers) as (executor, count):
        indexer = Indexer(client, collection, fields, written, analyser, executor=executor, workers=count)
        total = indexer.count()
        if not written.analysis:
            with progress("Analysing documents", total) as advance:
                indexer.fill_store(advance)
        if written.names:
            analyser.pipeline.load()  # A model that fails must stop us before the schema changes.
            tell(
                f"Writing {', '.join(written.names)} into {collection}, by atomic updates and a commit. The "
                "sidecar blanks what is written, but clients that ask Solr directly for fl=* will get it."
            )
            schema.add(written)
            with progress("Writing fields", total) as advance:
                indexer.fill_fields(advance)
    place = f"the field {written.analysis}" if written.analysis else str(analyser.store.path.parent)
    _report(indexer.tally, written, place)


def _report(tally: "Tally", written: WrittenFields, place: str) -> None:
    done = f"{tally.analysed:,} newly analysed" + (
        f", {tally.written:,} updated in Solr" if written.names else ""
    )
    tell(f"Indexed {tally.documents - len(tally.oversized):,} documents in {place} ({done}).")
    if tally.empty:
        tell(f"{tally.empty:,} of them have no text in those fields.")
    if tally.oversized:
        tell(
            f"Left out {len(tally.oversized):,} of over {PASSAGE_CHARACTERS:,} characters, such as "
            f"{tally.oversized[0]!r}. They will keep the rank that Solr gives them."
        )
    if tally.changed:
        tell(f"{tally.changed:,} were being changed by someone else and were left alone. Run this again.")
    if written.names:
        kinds = {"analysis": written.analysis, **written.parts}
        tell("Serve with " + " ".join(f"--{kind}-field {name}" for kind, name in kinds.items() if name))
