"""`thicket-eval compare`: any TREC runs against the first of them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from thicket.cli import columns
from thicket.cli.console import tell
from thicket.errors import InputError

from . import flags

if TYPE_CHECKING:
    from ..comparison import Comparison

REGRESSION = 3  # The exit status. Bad input gives 1, and bad options 2.

FailOnRegression = Annotated[
    bool, flags.option("CI", "fail-on-regression", None, "Exit with 3 if a run is significantly worse.")
]
MaxDrop = Annotated[
    float | None,
    flags.option("CI", "max-drop", "X", "Exit with 3 if a run's mean falls by more than X.", min=0),
]


def compare(
    context: typer.Context,
    runs: Annotated[
        list[str], typer.Argument(metavar="RUN...", help="TREC runs. The first is the baseline.")
    ],
    qrels: Annotated[str, flags.option("Data", "qrels", "FILE", "The judgments.")],
    queries: flags.Queries = None,
    corpus: flags.Corpus = None,
    fail_on_regression: FailOnRegression = False,
    max_drop: MaxDrop = None,
    measures: flags.Measures = None,
    by_passage: flags.ByPassage = False,
    seed: flags.Seed = 0,
    as_json: flags.Json = False,
    csv: flags.Csv = None,
    html: flags.Html = None,
    output: flags.Folder = None,
    id_column: columns.IdColumn = None,
    text_columns: columns.TextColumns = None,
    query_id_column: columns.QueryIdColumn = None,
    query_text_columns: columns.QueryTextColumns = None,
    qrels_query_column: flags.QrelsQueryColumn = None,
    qrels_id_column: flags.QrelsIdColumn = None,
    grade_column: flags.GradeColumn = None,
    relevant_from: flags.RelevantFrom = None,
) -> None:
    """Score TREC runs and test them against the first. --queries and --corpus add lengths and texts."""
    from ..comparison import compare_runs
    from ..gaps import gap, reading_gaps, scored_zero, unjoined, unmatched, without_own_passages
    from ..inputs import Inputs
    from ..measures import check_grades, check_measures
    from ..report.cases import Material
    from ..report.files import Reports
    from ..task import mismatch

    inputs = Inputs.from_options(context.params)
    reports = Reports(as_json, csv, html, output)
    reports.check([*inputs.files, *runs])
    gated = fail_on_regression or max_drop is not None
    if len(runs) < 2 and gated:
        raise InputError("A regression needs two runs. Give the baseline first, then the new run.")
    measures = check_measures(measures)
    questions, judgments = inputs.read_judgments(texts_needed=bool(queries))
    check_grades(measures, judgments)
    named, gaps = {}, []
    for name, path in zip(_names(runs), runs, strict=True):
        named[name], tied = inputs.read_run(path, questions)
        if not any(question in named[name] for question in judgments):
            raise mismatch("question", "judgments", judgments, f"run {name}", named[name])
        gaps += unjoined("no_judgments", named[name], {*judgments, *inputs.ungraded}, name)
        gaps += gap("tied", (question for question in tied if question in judgments), name)
    if questions:
        gaps += unjoined("no_length", judgments, questions)
    passages = {}
    if corpus:
        listed = {passage: None for grades in judgments.values() for passage in grades}
        listed |= {passage: None for run in named.values() for scores in run.values() for passage in scores}
        passages = {passage: text for passage, text in inputs.read_corpus() if passage in listed}
        gaps += unjoined("no_passage_text", listed, passages)
    for name, run in named.items():
        named[name], own = without_own_passages(
            run, judgments, questions, passages, beir=inputs.is_beir, system=name
        )
        gaps += own
    reports.create_folder()
    comparison = compare_runs(
        Path(qrels).name,
        judgments,
        named,
        measures,
        gaps=reading_gaps(inputs.readings) + scored_zero(judgments, named) + gaps,
        questions=questions,
        by_passage=by_passage,
        seed=seed,
        flaws={name: unmatched(name, run, judgments, passages) for name, run in named.items()},
        readings=inputs.readings,
    )
    reports.write(comparison, Material(judgments, named, questions, passages))
    if regressions := _regressions(comparison, fail_on_regression, max_drop):
        tell(f"Regression in {comparison.measure}: {', '.join(regressions)}.")
        raise typer.Exit(REGRESSION)
    if gated and comparison.flaws:
        raise InputError(f"A regression cannot be ruled out: {next(iter(comparison.flaws.values()))}")


def _names(paths: list[str]) -> list[str]:
    """The shortest that tell the runs apart."""
    for names in ([Path(path).name for path in paths], paths):
        if len(set(names)) == len(paths):
            return names
    return [f"{number}:{Path(path).name}" for number, path in enumerate(paths, 1)]


def _regressions(comparison: "Comparison", if_significant: bool, max_drop: float | None) -> list[str]:
    return [
        f"{name} {change.mean:+.4f}"
        for name, change in comparison.changes.items()
        if (if_significant and change.verdict == "worse")
        or (max_drop is not None and change.mean < -max_drop - 1e-12)
    ]
