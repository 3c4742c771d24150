"""`thicket-eval run`: the first stage against re-rankers, on the same candidates."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from thicket import limits, settings
from thicket.cli import columns, options
from thicket.cli.console import progress

from . import flags

if TYPE_CHECKING:
    from thicket import Reranker
    from thicket.readers import Reading

    from ..report.files import Reports
    from ..sidecar import Site
    from ..systems import System
    from ..task import Task

_MODEL = ("parser", "encoder", "weights", "blend", "device")
_FITTED = (
    "its weights were fitted to these questions, so its figures are too good. "
    "Judge new questions, or go by the cross-validated figures that train reported."
)

Methods = Annotated[
    list[str] | None,
    flags.option("Model", "method", "NAME", f"One of {', '.join(settings.METHODS)}. Repeatable."),
]
CrossEncoders = Annotated[
    list[str] | None,
    flags.option("Model", "cross-encoder", "NAME", "A peer, with the peers extra. Repeatable."),
]
BiEncoders = Annotated[
    list[str] | None, flags.option("Model", "bi-encoder", "NAME", "A peer, with the peers extra. Repeatable.")
]
Folder = Annotated[
    Path | None, flags.option("Report", "output", "DIR", "Write reports and runs here, and resume from here.")
]


def run(
    context: typer.Context,
    dataset: flags.Dataset = None,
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
    methods: Methods = None,
    cross_encoders: CrossEncoders = None,
    bi_encoders: BiEncoders = None,
    store: options.Store = None,
    parser: options.Parser = settings.DEFAULT_PARSER,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
    weights: options.Weights = None,
    blend: options.Blend = settings.DEFAULT_BLEND,
    min_score: options.MinScore = None,
    device: options.Device = "cpu",
    measures: flags.Measures = None,
    by_passage: flags.ByPassage = False,
    seed: flags.Seed = 0,
    as_json: flags.Json = False,
    csv: flags.Csv = None,
    html: flags.Html = None,
    output: Folder = None,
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
    """Compare the first stage with re-ranking, on your judgments. Try: thicket-eval run example"""
    from thicket import Reranker

    from ..fitted import fitted_questions
    from ..inputs import Inputs
    from ..measures import check_grades, check_measures
    from ..report.files import Reports

    measures = check_measures(measures, clicks=bool(clicks))
    model = {name: context.params[name] for name in _MODEL}
    rerankers = {method: Reranker(store=store, method=method, **model) for method in methods or ["thicket"]}
    inputs = Inputs.from_options(context.params)
    reports, read = Reports(as_json, csv, html, output), [*inputs.files, weights]
    reports.check(read)
    with progress("Running the first stage"):
        task = inputs.load(fitted_questions(weights), next(iter(rerankers.values())))
    check_grades(measures, task.qrels)
    evaluate(
        task,
        rerankers,
        measures,
        reports,
        context.params,
        read=read,
        readings=inputs.readings,
        peers=_peers(cross_encoders or [], bi_encoders or [], device),
        site=inputs.stage.site,
    )


def evaluate(
    task: "Task",
    rerankers: Mapping[str, "Reranker"],
    measures: Sequence[str],
    reports: "Reports",
    given: Mapping[str, Any],
    *,
    read: Sequence[str | Path | None],
    readings: Sequence["Reading"],
    peers: Sequence["System"] = (),
    site: "Site | None" = None,
) -> None:
    """Run the systems and write the reports. `rerankers` are by method, and `given` has the options."""
    from ..checkpoint import Checkpoint
    from ..comparison import compare_runs
    from ..doubts import doubts
    from ..fitted import fitted_questions
    from ..gaps import unmatched
    from ..measures import by_rank
    from ..questions import checksum, with_short_ids
    from ..report.cases import Material
    from ..report.runs import CHECKPOINT, planned_runs, write_runs
    from ..systems import our_system, run_systems

    ours = [our_system(method, reranker, given["min_score"]) for method, reranker in rerankers.items()]
    systems, first, output = [*ours, *peers], task.candidates, reports.folder
    baseline = first.baseline or first
    if output:
        reports.check(read, planned_runs(output, {baseline.name, first.name, *(s.name for s in systems)}))
    reports.create_folder()
    if given["store"] and not given.get("companion"):
        index_candidates(task, next(iter(rerankers.values())))
    with progress("Re-ranking questions", len(task.questions) * (len(ours) if site else 1)) as advance:
        checkpoint = Checkpoint(output / CHECKPOINT if output else None)
        outcomes = run_systems(task, systems, checkpoint, advance, site)
    if output:
        write_runs(output, {o.name: with_short_ids(o.run, task.questions) for o in outcomes}, read)
    runs = {outcome.name: by_rank(outcome.run) for outcome in outcomes}
    flaws = {baseline.name: unmatched(baseline.name, baseline.run, task.qrels, first.corpus_ids or ())}
    if fitted_questions(given["weights"]).intersection(map(checksum, task.questions.values())):
        flaws |= {system.name: _FITTED for system in ours}
    doubted = doubts(task.by_exponent, runs, measures[0], given["seed"])
    comparison = compare_runs(
        task.name,
        task.qrels,
        runs,
        measures,
        gaps=[*task.gaps, *(gap for outcome in outcomes for gap in outcome.gaps)],
        questions=task.questions,
        seconds={outcome.name: outcome.seconds for outcome in outcomes},
        by_passage=given.get("by_passage", False),
        seed=given["seed"],
        settings={"candidates": first.description, **{name: given[name] for name in (*_MODEL, "min_score")}},
        flaws=doubted.flaws | flaws,
        readings=readings,
        remarks=task.remarks + doubted.remarks,
        candidates=ours[0].name if site else first.name,
        thresholded=[system.name for system in ours if given["min_score"]],
    )
    explainers = {s.name: partial(_explanation, r) for s, r in zip(ours, rerankers.values(), strict=True)}
    reports.write(comparison, Material(task.qrels, runs, task.questions, first.texts, explainers))


def index_candidates(task: "Task", reranker: "Reranker") -> None:
    """On every core, and kept in the store."""
    passages = (text for question in task.questions for text in task.passages(question))
    texts = dict.fromkeys(text for text in passages if len(text) <= limits.PASSAGE_CHARACTERS)
    with progress("Analysing passages", len(texts)) as advance:
        reranker.analyser.prepare(texts, progress=advance)


def _peers(cross_encoders: Sequence[str], bi_encoders: Sequence[str], device: str) -> "list[System]":
    from ...peers import BiEncoderPeer, CrossEncoderPeer
    from ..systems import peer_system

    peers: dict[str, CrossEncoderPeer | BiEncoderPeer] = {
        **{f"cross:{name}": CrossEncoderPeer(name, device=device) for name in cross_encoders},
        **{f"bi:{name}": BiEncoderPeer(name, device=device) for name in bi_encoders},
    }
    short = {re.sub(r":.*/(?=.)", ":", name): peer for name, peer in peers.items()}
    return [peer_system(*named) for named in (short if len(short) == len(peers) else peers).items()]


def _explanation(reranker: "Reranker", question: str, passage: str) -> str:
    from thicket.explain.render import explanation_html

    if len(passage) > limits.PASSAGE_CHARACTERS:  # The sidecar left it at Solr's rank.
        return ""
    return explanation_html(reranker.explain(question, passage), pictures=False)
