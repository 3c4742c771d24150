"""The first stages that search: a corpus, or a team's live Solr."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thicket import Reranker, Retriever, limits
from thicket.errors import InputError
from thicket.readers.choice import ROW
from thicket.readers.files import shown
from thicket.readers.folders import CORPUS_FILES, data_files, located
from thicket.readers.reading import OnRead
from thicket.retrieval.corpus import Corpus
from thicket.retrieval.corpus_index import index_path
from thicket.settings import FIRST_STAGES

from . import task
from .questions import Questions

if TYPE_CHECKING:
    from .sidecar import Site

log = logging.getLogger(__name__)

DEFAULT_DEPTH = 100
_ONLY_SOLR = ("collection", "solr_fields", "handler", "solr_parameters", "raw_q", "companion")


@dataclass(frozen=True)
class Stage:
    depth: int = DEFAULT_DEPTH
    first_stage: str | None = None  # Of a corpus. None is hybrid if it is indexed, and else BM25.
    site: "Site | None" = None

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> "Stage":
        depth = options.get("depth") or DEFAULT_DEPTH
        site = _site(options, depth) if any(map(options.get, ("solr", *_ONLY_SOLR))) else None
        if options.get("first_stage") not in (None, *FIRST_STAGES):
            raise InputError(
                f"--first-stage is {shown(options['first_stage'])}. Give {' or '.join(FIRST_STAGES)}."
            )
        limits.check_share(options.get("min_score"), "--min-score")
        if options.get("first_stage") and any(map(options.get, ("solr", "given_run", "bm25"))):
            raise InputError(
                "There is one first stage. Give only one of --first-stage, --run, --bm25 and --solr."
            )
        return cls(depth, "bm25" if options.get("bm25") else options.get("first_stage"), site)

    def search(
        self, questions: Questions, corpus: Corpus | None, on_read: OnRead, reranker: Reranker | None
    ) -> task.Candidates:
        if self.site:
            return self.site.ranking(questions)
        if corpus is None:
            raise InputError("The passages are missing. Name them with --corpus, or give --solr.")
        texts = dict(corpus.documents(on_read=on_read))
        return self.search_texts(questions, texts, corpus, reranker, as_indexed=True)

    def search_texts(
        self,
        questions: Questions,
        texts: Mapping[str, str],
        corpus: Corpus,
        reranker: Reranker | None,
        *,
        as_indexed: bool = False,
    ) -> task.Candidates:
        """Hybrid where the `corpus` is indexed, against BM25. `as_indexed`: these are its own texts."""
        bm25 = task.from_bm25(texts, questions, self.depth)
        if reranker is None or self.first_stage == "bm25":
            return bm25
        indexed = _as_indexed(corpus, reranker.analyser.store.path.parent)
        if not indexed and not self.first_stage:
            log.warning("Only BM25 finds candidates. 'thicket index' or --first-stage hybrid adds vectors.")
            return bm25
        if indexed and as_indexed and indexed.id_column == corpus.id_column:
            retriever = Retriever(indexed, reranker, first_stage=self.first_stage)
        else:
            retriever = Retriever(texts, reranker, first_stage="hybrid")
        if retriever.first_stage != "hybrid":  # The index is out of date, as the retriever has said.
            return bm25

        def retrieve(question: str, depth: int) -> list[tuple[str, str, float]]:
            return [(hit.id, hit.text, hit.score) for hit in retriever.candidates(question, depth)]

        retrieve("Is the first search slow?", 1)
        description = f"the top {self.depth} of {len(texts):,} passages by BM25 and vectors"
        found = task.from_search("hybrid", description, retrieve, questions, self.depth)
        return replace(found, texts=bm25.texts | found.texts, corpus_ids=bm25.corpus_ids, baseline=bm25)


def _as_indexed(corpus: Corpus, store: Path) -> Corpus | None:
    """As `thicket index` was given it: perhaps as a data set's folder, or with no word on its ids."""
    if not corpus.rereadable:
        return None
    file = located(Path(corpus.source), CORPUS_FILES)
    folder = [str(file.parent)] if data_files(file.parent).get("corpus") == file else []
    id_columns = [corpus.id_column, *([None] if corpus.id_column == ROW else [])]
    forms = (
        replace(corpus, source=source, id_column=id_column)
        for id_column in id_columns
        for source in (corpus.source, str(file), *folder)
    )
    return next((form for form in forms if os.path.exists(index_path(form, store))), None)


def _site(options: Mapping[str, Any], depth: int) -> "Site":
    from solr_bridge.cli import configured
    from solr_bridge.cli.options import check_solr_names, names
    from solr_bridge.queries import check_names
    from solr_bridge.settings import MAX_DEPTH, Settings

    from .sidecar import Site

    if not all(map(options.get, ("solr", "collection", "solr_fields"))):
        raise InputError("Solr as the first stage needs all of --solr, --collection and --field.")
    if depth > MAX_DEPTH:
        raise InputError(f"The sidecar re-ranks at most {MAX_DEPTH:,} hits. Lower --depth.")
    handler, fields = (options["handler"] or "select").strip("/"), names(options["solr_fields"])
    check_solr_names(fields, options["collection"].split(","), options["companion"])
    check_names("handler", handler.split("/"))
    settings = replace(
        configured(options["config"]) if options["config"] else Settings(),
        solr=options["solr"],
        fields=fields,
        handlers=(handler,),
        depth=depth,
        min_score=options.get("min_score"),
        raw_q=options["raw_q"],
        companion=options["companion"],
    )
    return Site(settings, options["collection"], _parameters(options["solr_parameters"] or ()))


def _parameters(given: Sequence[str]) -> list[tuple[str, str]]:
    if odd := [each for each in given if each.find("=") < 1]:
        raise InputError(f"--param {shown(odd[0])} is not NAME=VALUE. Write it like --param 'fq=lang:en'.")
    return [(name.strip(), value) for name, _, value in (each.partition("=") for each in given)]
