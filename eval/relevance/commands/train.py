"""`thicket-eval train`: the ranker's weights, fitted to the user's judgments."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from thicket import settings
from thicket.cli import columns, options, outputs
from thicket.cli.console import progress, tell, whole_file
from thicket.errors import InputError

from . import flags
from .run import index_candidates

if TYPE_CHECKING:
    from thicket import Weights
    from thicket.readers import Run

    from ..comparison import Comparison

DEFAULT_STRENGTH = 10.0  # Measured with 50 questions: below 3, weights that already suit the data get worse.
_USUAL_OUTPUT = Path("weights.json")
_WEIGHTS = outputs.Contents("a weights file", r'\{\s*"format": *\d+,(?!\s*"title")')

Output = Annotated[Path | None, flags.option("Training", "output", "FILE", "Where to write: weights.json.")]
Strength = Annotated[
    float,
    flags.option("Training", "strength", "X", "The pull toward the starting weights.", min=0.001, max=1e6),
]
OwnIdf = Annotated[
    bool, flags.option("Training", "rarity", None, "Also count each word's IDF in your corpus.")
]


def train(
    context: typer.Context,
    dataset: flags.Dataset = None,
    output: Output = None,
    rarity: OwnIdf = False,
    strength: Strength = DEFAULT_STRENGTH,
    split: flags.Split = None,
    corpus: flags.Corpus = None,
    queries: flags.Queries = None,
    qrels: flags.Qrels = None,
    clicks: flags.Clicks = None,
    position_bias: flags.PositionBias = None,
    max_questions: flags.MaxQuestions = None,
    mixed_only: flags.MixedOnly = False,
    given_run: flags.GivenRun = None,
    bm25: flags.Bm25 = False,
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
    weights: options.Weights = None,
    blend: options.Blend = settings.DEFAULT_BLEND,
    device: options.Device = "cpu",
    measures: flags.Measures = None,
    seed: flags.Seed = 0,
    as_json: flags.Json = False,
    id_column: columns.IdColumn = None,
    text_columns: columns.TextColumns = None,
    query_id_column: columns.QueryIdColumn = None,
    query_text_columns: columns.QueryTextColumns = None,
    qrels_query_column: flags.QrelsQueryColumn = None,
    qrels_id_column: flags.QrelsIdColumn = None,
    grade_column: flags.GradeColumn = None,
    count_column: flags.CountColumn = None,
    relevant_from: flags.RelevantFrom = None,
) -> None:
    """Fit the ranker to your judgments or clicks, from its own weights, and cross-validate the gain."""
    from thicket import Reranker
    from thicket.scoring.pairing import starting_weights

    from ..comparison import compare_runs
    from ..doubts import doubts
    from ..fitted import with_fitted_questions
    from ..inputs import Inputs
    from ..measures import check_grades, check_measures
    from ..report.cases import Material
    from ..report.files import Reports
    from ..training import (
        corpus_idf,
        fit_clicks,
        fit_grades,
        gather,
        ranking,
        served,
        teaching_questions,
        train_weights,
        with_window,
    )

    if output is None and _USUAL_OUTPUT.exists():
        raise InputError(f"{_USUAL_OUTPUT} exists. To replace it, give --output {_USUAL_OUTPUT}.")
    output = output or _USUAL_OUTPUT
    inputs = Inputs.from_options(context.params | {"usual_splits": ("train",)})
    outputs.check_outputs([outputs.Output("--output", output, _WEIGHTS)], [*inputs.files, weights])
    measures = check_measures(measures, clicks=bool(clicks))
    start = weights or starting_weights(encoder)
    reranker = Reranker(
        store=store, parser=parser, encoder=encoder, weights=start, blend=blend, device=device
    )
    with progress("Running the first stage"):
        task, site = inputs.load(reranker=reranker), inputs.stage.site
    check_grades(measures, task.qrels)
    if site is None:
        teaching_questions(task)
    if store and not companion:
        index_candidates(task, reranker)
    if site:
        with progress("Asking the sidecar"):
            window = served(task, site, reranker, reranker.weights, list(task.questions))
        task = with_window(task, window)
    prior = reranker.weights
    if rarity:
        with progress("Counting words") as advance:
            prior = prior.with_idf(corpus_idf(inputs.read_corpus(), reranker, advance))
    with progress("Matching", len(task.questions)) as advance:
        before, features = gather(task, reranker, prior, advance)

    def rank(weights: "Weights", questions: Sequence[str]) -> "Run":
        if site:
            return served(task, site, reranker, weights, questions).run
        return ranking(task, features, weights, questions, blend)

    with progress("Cross-validating"):
        fit = fit_clicks if clicks else fit_grades
        training = train_weights(task, features, prior, strength, seed, rank=rank, fit=fit)
    untrained = window.run if site else ranking(task, before, reranker.weights, list(before), blend)
    runs = {"untrained": untrained, "trained": training.held_out}
    doubted = doubts(task.by_exponent, runs, measures[0], seed)
    comparison = compare_runs(
        f"{task.name}, cross-validated",
        task.qrels,
        runs,
        measures,
        gaps=task.gaps,
        questions=task.questions,
        seed=seed,
        settings={"candidates": task.candidates.description, "strength": strength, "rarity": rarity},
        readings=inputs.readings,
        remarks=task.remarks + doubted.remarks,
        flaws=doubted.flaws,
    )
    with whole_file(output) as stream:
        stream.write(with_fitted_questions(training.weights.to_json(), task.questions.values(), weights))
    Reports(as_json).write(comparison, Material(task.qrels, runs))
    advice = _advice(
        comparison,
        f"--weights {output}" + (f" --encoder {encoder}" if encoder != settings.DEFAULT_ENCODER else ""),
    )
    say = tell if as_json else print
    say(f"Wrote {output}. {advice}")


def _advice(comparison: "Comparison", option: str) -> str:
    change = comparison.changes["trained"]
    if change.mean <= 0:
        return "Training gave no gain on held-out questions, so keep the weights that you have."
    if change.verdict != "better":
        return f"The gain on held-out questions may be chance. Gather more before you rely on {option}."
    return f"Training helped on held-out questions. Use {option}."
