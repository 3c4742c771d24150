"""`thicket-eval run`: the first stage against re-rankers, on the same candidates."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from thicket import settings
from thicket.cli import columns, options
from thicket.cli.console import progress

from . import flags

if TYPE_CHECKING:
    from thicket import Reranker

    from ..systems import System
    from ..task import Task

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
    mixed_only: flags.MixedOnly = False,
    given_run: flags.GivenRun = None,
    bm25: flags.Bm25 = False,
    solr: flags.Solr = None,
    collection: flags.Collection = None,
    solr_fields: flags.SolrFields = None,
    depth: flags.Depth = None,
    methods: Methods = None,
    cross_encoders: CrossEncoders = None,
    bi_encoders: BiEncoders = None,
    store: options.Store = None,
    parser: options.Parser = settings.DEFAULT_PARSER,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
    weights: options.Weights = None,
    blend: options.Blend = settings.DEFAULT_BLEND,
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
    relevant_from: flags.RelevantFrom = None,
) -> None:
    """Compare the first stage with re-ranking, on your judgments. Try: thicket-eval run example"""
    from thicket import Reranker

    from ..checkpoint import Checkpoint
    from ..comparison import compare_runs
    from ..fitted import fitted_questions
    from ..gaps import unmatched
    from ..inputs import Inputs
    from ..measures import by_rank, check_grades, check_measures
    from ..questions import checksum, with_short_ids
    from ..report.cases import Material
    from ..report.files import Reports
    from ..report.runs import CHECKPOINT, planned_runs, write_runs
    from ..systems import our_system, run_systems

    measures = check_measures(measures)
    model: dict[str, Any] = {"parser": parser, "encoder": encoder, "weights": weights, "blend": blend}
    rerankers = {
        method: Reranker(store=store, method=method, device=device, **model)
        for method in methods or ["thicket"]
    }
    inputs, fitted = Inputs.from_options(context.params), fitted_questions(weights)
    reports, read = Reports(as_json, csv, html, output), [*inputs.files, weights]
    reports.check(read)
    with progress("Running the first stage"):
        task = inputs.load(fitted)
    check_grades(measures, task.qrels)
    peers = _peers(cross_encoders or [], bi_encoders or [], device)
    systems = [
        our_system("bm25-method" if method == "bm25" else method, reranker, method, blend)
        for method, reranker in rerankers.items()
    ]
    first = task.candidates
    if output:
        reports.check(read, planned_runs(output, [first.name, *(system.name for system in systems + peers)]))
    reports.create_folder()
    if store:
        index_candidates(task, next(iter(rerankers.values())))
    with progress("Re-ranking questions", len(task.questions)) as advance:
        checkpoint = Checkpoint(output / CHECKPOINT if output else None)
        outcomes = run_systems(task, systems + peers, checkpoint, advance)
    if output:
        write_runs(output, {o.name: with_short_ids(o.run, task.questions) for o in outcomes}, read)
    runs = {outcome.name: by_rank(outcome.run) for outcome in outcomes}
    flaws = {first.name: unmatched(first.name, first.run, task.qrels, first.corpus_ids or ())}
    if any(checksum(text) in fitted for text in task.questions.values()):
        flaws |= {system.name: _FITTED for system in systems}
    comparison = compare_runs(
        task.name,
        task.qrels,
        runs,
        measures,
        gaps=task.gaps,
        questions=task.questions,
        seconds={outcome.name: outcome.seconds for outcome in outcomes},
        by_passage=by_passage,
        seed=seed,
        settings={"candidates": task.candidates.description, **model, "device": device},
        flaws=flaws,
        readings=inputs.readings,
    )
    explainers = {s.name: partial(_explanation, r) for s, r in zip(systems, rerankers.values(), strict=True)}
    reports.write(comparison, Material(task.qrels, runs, task.questions, task.candidates.texts, explainers))


def index_candidates(task: "Task", reranker: "Reranker") -> None:
    """On every core, and kept in the store."""
    texts = dict.fromkeys(text for question in task.questions for text in task.passages(question))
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

    return explanation_html(reranker.explain(question, passage), pictures=False)
