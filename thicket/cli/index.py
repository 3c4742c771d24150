"""`thicket index`: analyse a corpus ahead of time, and keep its first stage."""

from contextlib import ExitStack
from typing import Annotated

import typer

from .. import settings
from ..errors import InputError
from . import bulk, columns, options
from .console import progress, tell


def index(
    corpus: Annotated[str | None, typer.Argument(metavar="CORPUS", help=columns.CORPUS_HELP)] = None,
    upgrade: Annotated[
        bool, typer.Option("--upgrade", help="Replace the store's analyses from other model versions.")
    ] = False,
    workers: bulk.Workers = None,
    scheduler: bulk.Scheduler = None,
    id_column: columns.IdColumn = None,
    text_columns: columns.TextColumns = None,
    store: options.Store = None,
    parser: options.Parser = settings.DEFAULT_PARSER,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
    device: options.Device = "cpu",
) -> None:
    """Analyse a corpus ahead of time, so that searches are fast. Run it again to resume."""
    if corpus is None and not upgrade:
        raise InputError("There is nothing to index. Give a CORPUS, or --upgrade to renew the store.")

    from ..analysis.schema import corpus_owner
    from ..reranker import Reranker
    from ..retrieval.corpus import Corpus
    from ..retrieval.corpus_index import built_index, index_path
    from ..retrieval.pruning import renew_vectors
    from ..retrieval.vector_file import save_vectors, vectors_path
    from ..scoring.pairing import starting_weights

    weights = starting_weights(encoder)  # An analysis needs none, so any encoder may be indexed untrained.
    analyser = Reranker(store=store, parser=parser, encoder=encoder, weights=weights, device=device).analyser
    version = analyser.version  # A wrong model name or a failed download shows before any work.
    folder = analyser.store.path.parent
    with bulk.chosen_executor(scheduler, workers) as (executor, count), ExitStack() as stack:
        if corpus is not None:
            with progress("Reading passages") as advance:
                source = Corpus(corpus, id_column, tuple(text_columns or ()))
                passages = stack.enter_context(built_index(source, store, advance))
            removed: list[int] = []
            with progress("Analysing passages", passages.size) as advance:
                new = analyser.index(
                    passages.texts(),
                    owner=corpus_owner(index_path(source, store)) if source.rereadable else None,
                    executor=executor,
                    workers=count,
                    progress=advance,
                    removed=removed.append,
                )
            if source.rereadable:
                with progress("Gathering vectors"):
                    save_vectors(vectors_path(index_path(source, store)), passages, analyser)
            tell(f"Indexed {passages.size:,} passages in {folder} ({new:,} newly analysed).")
            if any(removed):
                tell(f"Erased {removed[0]:,} texts that the corpus no longer holds.")
        if upgrade:
            stale = analyser.store.count_stale(version)
            with progress("Renewing analyses", stale) as advance:
                analyser.upgrade(executor=executor, workers=count, progress=advance)
                renew_vectors(analyser)
            tell(f"Replaced {stale:,} analyses from other model versions in {folder}.")
