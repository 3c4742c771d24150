"""`thicket-eval selftest`: a FAQ's own titles as questions, against its bodies."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from thicket import settings
from thicket.cli import columns, options
from thicket.cli.console import progress

from . import flags
from .run import Folder, evaluate

Faq = Annotated[str, flags.option("Data", "corpus", "FILE", "The passages, each with a title or a question.")]
MaxQuestions = Annotated[
    int, flags.option("Data", "max-questions", "N", "Ask only so many titles, drawn at random.", min=1)
]
TitleColumn = Annotated[str | None, flags.option("Columns", "title-column", "NAME", "The column to ask.")]


def selftest(
    context: typer.Context,
    corpus: Faq,
    max_questions: MaxQuestions = 500,
    first_stage: options.FirstStage = None,
    depth: flags.Depth = None,
    store: options.Store = None,
    parser: options.Parser = settings.DEFAULT_PARSER,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
    weights: options.Weights = None,
    blend: options.Blend = settings.DEFAULT_BLEND,
    min_score: options.MinScore = None,
    device: options.Device = "cpu",
    measures: flags.Measures = None,
    seed: flags.Seed = 0,
    as_json: flags.Json = False,
    csv: flags.Csv = None,
    html: flags.Html = None,
    output: Folder = None,
    id_column: columns.IdColumn = None,
    title_column: TitleColumn = None,
    text_columns: columns.TextColumns = None,
) -> None:
    """With only a FAQ: see how well each title finds its own body. A first check, not a decision."""
    from thicket import Reranker
    from thicket.readers import Reading, corpus_files, read_faq
    from thicket.retrieval.corpus import Corpus

    from ..gaps import reading_gaps
    from ..measures import check_measures
    from ..report.files import Reports
    from ..selftest import MEASURES, REMARKS, self_test
    from ..stages import Stage
    from ..task import join_candidates

    measures = check_measures(measures or MEASURES)
    reranker = Reranker(
        store=store, parser=parser, encoder=encoder, weights=weights, blend=blend, device=device
    )
    stage, reports = Stage.from_options(context.params), Reports(as_json, csv, html, output)
    read, readings = [*corpus_files(corpus), weights], list[Reading]()
    reports.check(read)
    entries = read_faq(
        corpus,
        id_column=id_column,
        text_columns=text_columns,
        title_column=title_column,
        on_read=readings.append,
    )
    test = self_test(entries, max_questions, seed)
    with progress("Running the first stage"):
        source = Corpus(corpus, id_column, tuple(text_columns or ()))
        found = stage.search_texts(test.questions, test.bodies, source, reranker)
    name, gaps = f"Self-test of {Path(corpus).name}", reading_gaps(readings) + test.gaps
    task = join_candidates(name, test.questions, test.qrels, found, gaps, mixed_only=False)
    task = replace(task, remarks=REMARKS)
    evaluate(task, {"thicket": reranker}, measures, reports, context.params, read=read, readings=readings)
