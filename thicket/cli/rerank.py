"""`thicket rerank`: a TREC run in, a TREC run out."""

import sys
from collections.abc import Collection, Iterable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import limits, settings
from ..errors import InputError, LimitError
from . import columns, options
from .console import progress, tell, whole_file
from .outputs import RUN, Output, check_outputs

if TYPE_CHECKING:
    from ..reranker import Reranker


def rerank(
    corpus: Annotated[str, typer.Option(metavar="FILE", help=columns.CORPUS_HELP)],
    queries: Annotated[str, typer.Option(metavar="FILE", help="The questions, with their ids.")],
    run: Annotated[str, typer.Option(metavar="FILE", help="The first stage's results, as a TREC run.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="The new run. Standard output if not given."),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(metavar="N", help="Re-rank only each question's first N; the rest follow in order."),
    ] = None,
    min_score: options.MinScore = None,
    tag: Annotated[str, typer.Option(metavar="NAME", help="The run's name, in its last column.")] = "thicket",
    id_column: columns.IdColumn = None,
    text_columns: columns.TextColumns = None,
    query_id_column: columns.QueryIdColumn = None,
    query_text_columns: columns.QueryTextColumns = None,
    store: options.Store = None,
    parser: options.Parser = settings.DEFAULT_PARSER,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
    method: options.Method = "thicket",
    weights: options.Weights = None,
    blend: options.Blend = settings.DEFAULT_BLEND,
    device: options.Device = "cpu",
) -> None:
    """Re-rank the candidates of a TREC run."""
    from ..analysis.store import StoreAccessError
    from ..readers import corpus_files, format_run, read_corpus, read_queries, read_run, require_ids
    from ..reranker import Reranker

    if depth is not None and depth < 1:
        raise InputError(f"--depth is {depth}. Give 1 or more.")
    limits.check_share(min_score, "--min-score")
    if not tag.strip():
        raise InputError("--tag is empty. Give the run a name.")
    output = None if str(output) == "-" else output
    check_outputs([Output("--output", output, RUN)], [*corpus_files(corpus), queries, run, weights])
    reranker = Reranker(
        store=store,
        parser=parser,
        encoder=encoder,
        method=method,
        weights=weights,
        blend=blend,
        device=device,
    )
    # Every fault of the input or the output's path shows before the slow work starts.
    with whole_file(output) if output else nullcontext(sys.stdout) as stream:
        first_stage = read_run(run)
        questions = read_queries(
            queries, id_column=query_id_column, text_columns=query_text_columns, on_read=require_ids
        )
        _check_joined(first_stage, questions, f"{run} names question", queries)
        named = dict.fromkeys(passage for scores in first_stage.values() for passage in scores)
        documents = read_corpus(corpus, id_column=id_column, text_columns=text_columns, on_read=require_ids)
        passages = {document.id: document.text for document in documents if document.id in named}
        _check_joined(named, passages, f"{run} names passage", corpus)
        windows = {question: list(scores)[:depth] for question, scores in first_stage.items()}
        needed = {passage: passages[passage] for window in windows.values() for passage in window}
        _check_limits(windows, questions, needed)
        if unranked := len(questions) - len(first_stage):
            tell(f"Left out, with no candidates in {run}: {unranked:,} of {len(questions):,} questions.")

        if store:  # In bulk, on every core. If the store cannot be written, re-ranking warns and goes on.
            with suppress(StoreAccessError), progress("Analysing passages", len(needed)) as advance:
                reranker.analyser.prepare(needed.values(), progress=advance)
        reranked = {}
        with progress("Re-ranking questions", len(windows)) as advance:
            for question, window in windows.items():
                reranked[question] = _reranked(
                    reranker, questions[question], window, first_stage[question], passages, min_score
                )
                advance(1)
        if unanswered := sum(not hits for hits in reranked.values()):
            tell(
                f"Left out, with no hit of {min_score} or more: {unanswered:,} of {len(windows):,} questions."
            )
        stream.write(format_run(reranked, tag))


def _reranked(
    reranker: "Reranker",
    question: str,
    window: list[str],
    scores: dict[str, float],
    texts: dict[str, str],
    min_score: float | None,
) -> dict[str, float]:
    results = reranker.rerank(
        question,
        [texts[passage] for passage in window],
        first_stage=[scores[passage] for passage in window],
        min_score=min_score,
    )
    head = {window[result.index]: result.score for result in results}
    if min_score:  # What lies past the window has no score of ours to pass with.
        return head
    return head | {passage: -float(place) for place, passage in enumerate(list(scores)[len(window) :], 1)}


def _check_joined(ids: Iterable[str], known: Collection[str], subject: str, source: str) -> None:
    if unknown := [name for name in ids if name not in known]:
        more = f" (and {len(unknown) - 1:,} more)" if len(unknown) > 1 else ""
        raise InputError(
            f"{subject} {unknown[0]!r}{more}, which is not in {source}. Check the files and id columns."
        )


def _check_limits(windows: dict[str, list[str]], questions: dict[str, str], passages: dict[str, str]) -> None:
    for question, window in windows.items():
        try:
            limits.check_question(questions[question])
            limits.check_candidates(len(window))
        except LimitError as error:
            raise LimitError(f"Question {question!r}: {error}") from error
    for passage, text in passages.items():
        limits.check_passage(text, f"Passage {passage!r}")
