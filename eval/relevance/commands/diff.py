"""`thicket-eval diff`: what re-ranking would change for a query log, on a page to grade."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from thicket import settings
from thicket.cli import columns, options
from thicket.cli.console import progress
from thicket.errors import InputError

from . import flags
from .run import index_candidates

if TYPE_CHECKING:
    from ..pool import Pooled

_LOG_ONLY = ("queries", "query_text_columns", "count_column", "max_questions", "top", "output")

Log = Annotated[
    str, flags.option("Data", "queries", "FILE", "The query log: one question a line, a table, or solr.log.")
]
Folder = Annotated[Path, flags.option("Report", "output", "DIR", "Write diff.html and to-judge.csv here.")]
MaxQuestions = Annotated[
    int, flags.option("Data", "max-questions", "N", "Run only so many, the most frequent.", min=1)
]
Top = Annotated[int, flags.option("Report", "top", "N", "Results to show from each system.", min=1, max=100)]


def diff(
    context: typer.Context,
    queries: Log,
    output: Folder,
    corpus: flags.Corpus = None,
    max_questions: MaxQuestions = 200,
    top: Top = 10,
    first_stage: options.FirstStage = None,
    depth: flags.Depth = None,
    solr: flags.Solr = None,
    collection: flags.Collection = None,
    solr_fields: flags.SolrFields = None,
    handler: flags.Handler = None,
    solr_parameters: flags.SolrParameters = None,
    raw_q: flags.RawQ = False,
    companion: flags.Companion = None,
    config: flags.Config = None,
    store: options.Store = None,
    parser: options.Parser = settings.DEFAULT_PARSER,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
    method: options.Method = "thicket",
    weights: options.Weights = None,
    blend: options.Blend = settings.DEFAULT_BLEND,
    min_score: options.MinScore = None,
    device: options.Device = "cpu",
    seed: flags.Seed = 0,
    id_column: columns.IdColumn = None,
    text_columns: columns.TextColumns = None,
    query_text_columns: columns.QueryTextColumns = None,
    count_column: flags.CountColumn = None,
) -> None:
    """With no judgments: show what would change for your query log, on a page where you grade it blind."""
    from thicket import Reranker
    from thicket.explain.render import printable
    from thicket.readers import Reading, corpus_files, read_query_log
    from thicket.readers.folders import QUESTION_FILES, located
    from thicket.retrieval.corpus import Corpus

    from ..checkpoint import Checkpoint
    from ..gaps import gap, reading_gaps
    from ..logs import most_asked
    from ..pool import pooled
    from ..report.grading import Grading
    from ..stages import Stage
    from ..systems import our_system, run_systems
    from ..task import Task, check_limits

    if corpus and solr:
        raise InputError("Solr supplies the passages. Give only one of --corpus and --solr.")
    reranker = Reranker(
        store=store,
        parser=parser,
        encoder=encoder,
        method=method,
        weights=weights,
        blend=blend,
        device=device,
    )
    stage, files, readings = Stage.from_options(context.params), Grading(output), list[Reading]()
    source = Corpus(corpus, id_column, tuple(text_columns or ())) if corpus else None
    read = [
        located(Path(queries), QUESTION_FILES),
        weights,
        config,
        *(corpus_files(corpus) if corpus else ()),
    ]
    files.check(read)
    log = read_query_log(
        queries, text_columns=query_text_columns, count_column=count_column, on_read=readings.append
    )
    searches, gaps = most_asked(log, max_questions, seed)
    questions = {text: text for text in searches}
    with progress("Running the first stage"):
        first = stage.search(questions, source, readings.append, reranker)
    check_limits(questions, first)
    task = Task(Path(queries).name, questions, {text: {} for text in questions}, first, [])
    system = our_system(method, reranker, min_score)
    if store and not companion:
        index_candidates(task, reranker)
    with progress("Re-ranking questions", len(questions)) as advance:
        baseline, *_, ours = run_systems(task, [system], Checkpoint(None), advance, stage.site)
    pool = pooled({baseline.name: baseline.run, ours.name: ours.run}, searches, min(top, stage.depth), seed)
    gaps += first.gaps + ours.gaps + gap("nothing_found", questions.keys() - {each.question for each in pool})
    summary = [
        f"{ours.name} against {baseline.name}, from {first.description}.",
        f"{len(questions):,} of {len(log):,} distinct questions were run: "
        f"{sum(searches.values()) / log.total():.0%} of the log's {log.total():,} searches.",
        *_changes(pool),
        *map(str, reading_gaps(readings) + gaps),
    ]
    command = _next_command(context, numbered=any(each.numbered for each in readings))
    files.write(pool, first.texts, summary, command)
    print(printable("\n".join(summary)))
    print(f"\nGrade in {files.page} and download grades.csv, or fill in {files.sheet}. Then:")
    print(printable(command))


def _changes(pool: Sequence["Pooled"]) -> list[str]:
    if not pool:
        raise InputError(
            "Nothing was found for any question, so there is nothing to grade. Check the columns."
        )
    changed = [each for each in pool if each.change]
    first = [each for each in pool if len({tuple(order[:1]) for order in each.orders.values()}) > 1]
    share = sum(each.searches for each in first) / sum(each.searches for each in pool)
    return [
        f"The top results change for {len(changed):,} of {len(pool):,} questions, and the first result for "
        f"{len(first):,} ({share:.0%} of their searches). A change is not yet a gain: only grades can tell."
    ]


def _next_command(context: typer.Context, *, numbered: bool) -> str:
    """`run` for the same two systems. The page may be passed on, so it gets no password."""
    from requests.utils import urldefragauth

    words = ["thicket-eval", "run", *(["--id-column", "row"] * numbered)]
    for parameter in context.command.params:
        name = str(parameter.name)
        source = context.get_parameter_source(name)
        if name not in _LOG_ONLY and source and source.name == "COMMANDLINE":
            given = urldefragauth(context.params[name]) if name == "solr" else context.params[name]
            for value in given if isinstance(given, list | tuple) else [given]:
                words += [parameter.opts[0], *([] if value is True else [str(value)])]
    if context.params["top"] < 10:
        words += ["--measure", f"nDCG@{context.params['top']}"]
    return shlex.join([*words, "--qrels", "grades.csv", "--output", "report"])
