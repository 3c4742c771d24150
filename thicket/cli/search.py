"""`thicket search`: a first stage finds the candidates and their thickets order them."""

import json
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple
from unicodedata import normalize

import typer

from .. import limits, settings
from ..errors import InputError
from ..integrations.notes import Notes
from . import columns, options
from .console import progress, tell
from .texts import STANDARD_INPUT_HELP, texts_of

if TYPE_CHECKING:
    from ..reranker import Reranker
    from ..result import Result
    from ..retriever import Candidate

_EXCERPT_CHARACTERS = 300
_SPAN_CHARACTERS = 600  # Only text with hardly any spaces has a longer span.
_TOGETHER = "Words together"


class Part(StrEnum):
    context = "context"
    connected = "connected"


class Hit(NamedTuple):
    candidate: "Candidate"
    result: "Result"
    together: float | None


class Wanted(NamedTuple):
    part: Part | None
    share: float  # The least share of the question's words that one such part must hold.
    hits: int

    def admits(self, share: float | None) -> bool:
        return (share or 0) >= self.share


def search(
    corpus: Annotated[str, typer.Argument(metavar="CORPUS", help=columns.CORPUS_HELP)],
    question: Annotated[
        str, typer.Argument(metavar="QUESTION", help=f"One or more sentences. {STANDARD_INPUT_HELP}")
    ],
    top_k: Annotated[int, typer.Option("--top-k", "-k", metavar="N", help="Hits to show.")] = 10,
    depth: Annotated[int, typer.Option(metavar="N", help="Candidates to re-rank; at least --top-k.")] = 100,
    first_stage: options.FirstStage = None,
    min_score: options.MinScore = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON array, with whole texts.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the reason for each score.")] = False,
    prefer: Annotated[
        Part | None,
        typer.Option(
            help="Order by the share of the question's words in one such part, then by score.",
            rich_help_panel=_TOGETHER,
        ),
    ] = None,
    require: Annotated[
        Part | None,
        typer.Option(
            help="Keep only hits with the question's words in one such part.", rich_help_panel=_TOGETHER
        ),
    ] = None,
    min_share: Annotated[
        float,
        typer.Option(
            metavar="S", help="The share of the words that --require asks.", rich_help_panel=_TOGETHER
        ),
    ] = 1.0,
    id_column: columns.IdColumn = None,
    text_columns: columns.TextColumns = None,
    store: options.Store = None,
    parser: options.Parser = settings.DEFAULT_PARSER,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
    method: options.Method = "thicket",
    weights: options.Weights = None,
    blend: options.Blend = settings.DEFAULT_BLEND,
    device: options.Device = "cpu",
) -> None:
    """Find candidates in a corpus, then re-rank them."""
    question = normalize("NFC", *texts_of(question))  # As the readers give the passages.
    limits.check_question(question)
    limits.check_candidates(max(depth, top_k))
    if min(top_k, depth) < 1:
        raise InputError("--top-k and --depth count hits. Give 1 or more.")
    limits.check_share(min_score, "--min-score")
    if prefer and require:
        raise InputError("--prefer and --require exclude each other. Give one of them.")
    if not 0 <= min_share <= 1:
        raise InputError(f"--min-share is {min_share}. Give a number from 0 to 1.")

    from ..reranker import Reranker
    from ..retrieval.corpus import Corpus
    from ..retriever import Retriever

    reranker = Reranker(
        store=store,
        parser=parser,
        encoder=encoder,
        method=method,
        weights=weights,
        blend=1.0 if method == "bm25" else blend,  # Here the corpus's own BM25 is at hand.
        device=device,
    )
    depth = max(depth, top_k)
    if first_stage is None and (require or method == "bm25"):
        first_stage = "bm25"  # Both ask for the question's own words.
    with progress("Reading the corpus") as advance:
        source = Corpus(corpus, id_column, tuple(text_columns or ()))
        retriever = Retriever(source, reranker, first_stage=first_stage, progress=advance)
        candidates = retriever.candidates(question, limits.CANDIDATES if require else depth)
    wanted = Wanted(prefer or require, min_share if require else 0.0, top_k)
    hits = _ranked(reranker, question, candidates, depth, wanted) if candidates else []
    if prefer:
        hits.sort(key=lambda hit: -(hit.together or 0))
    if not candidates:
        tell("No passage shares a word with the question, apart from words like 'the'.")
    elif require and len(hits) < top_k and len(candidates) == limits.CANDIDATES:
        tell(f"Only BM25's first {len(candidates):,} were checked for --require. Add a rarer word.")
    elif not hits:
        tell("No BM25 hit holds those words together. Lower --min-share, or use --prefer.")
    top = max((hit.result.score for hit in hits), default=1.0)
    if min_score and top < min_score:
        tell(f"No hit scores {min_score} or more. The best scores {top:.3f}.")
    hits = [hit for hit in hits if hit.result.score >= (min_score or 0)]
    ranked = list(enumerate(hits[:top_k], 1))
    if as_json:
        print(json.dumps([_record(rank, hit, explain) for rank, hit in ranked], indent=2))
    elif ranked:
        print("\n\n".join(_paragraph(rank, hit, explain) for rank, hit in ranked))


def _ranked(
    reranker: "Reranker", question: str, candidates: list["Candidate"], depth: int, wanted: Wanted
) -> list[Hit]:
    """Reads `depth` candidates at a time, until enough of them have the words together."""
    from ..analysis.bulk import batches
    from ..discourse.contexts.proximity import together

    passages, shares = [], list[float | None]()
    with progress("Analysing passages", len(candidates)) as advance:
        (asked,) = reranker.analyser.questions([question])
        for start in range(0, len(candidates), depth):
            for batch in batches(candidate.text for candidate in candidates[start : start + depth]):
                passages += reranker.analyser.analyse(batch)
                advance(len(batch))
            shares += [
                together(asked, each, wanted.part) if wanted.part else None for each in passages[start:]
            ]
            if sum(map(wanted.admits, shares)) >= wanted.hits:
                break
    first_stage = [candidate.score for candidate in candidates[: len(passages)]]
    results = reranker.rerank(question, passages, first_stage=first_stage)
    hits = (Hit(candidates[result.index], result, shares[result.index]) for result in results)
    return [hit for hit in hits if wanted.admits(hit.together)]


def _record(rank: int, hit: Hit, explain: bool) -> dict[str, Any]:
    record = {
        "rank": rank,
        "id": hit.candidate.id,
        "score": hit.result.score,
        "bm25_rank": hit.candidate.bm25_rank,
        "bm25_score": hit.candidate.bm25_score,
        "text": hit.candidate.text,
    }
    if hit.together is not None:
        record["together"] = hit.together
    return record | Notes(span=True, explanation=explain).of(hit.result)


def _excerpt(result: "Result") -> str:
    """A short passage whole, and of a long one the best span."""
    from ..explain.render.characters import one_line

    if len(text := one_line(result.text)) <= _EXCERPT_CHARACTERS:
        return text
    span = result.span
    text, before, after = one_line(span.text), result.text[: span.start], result.text[span.end :]
    if len(text) > _SPAN_CHARACTERS:
        text, after = text[:_SPAN_CHARACTERS].rsplit(" ", 1)[0], text
    return ("... " if before.strip() else "") + text + (" ..." if after.strip() else "")


def _paragraph(rank: int, hit: Hit, explain: bool) -> str:
    from textwrap import fill, indent

    from ..explain.render.characters import one_line, printable

    by_words = hit.candidate.bm25_rank
    facts = [f"score {hit.result.score:.3f}", f"BM25 rank {by_words}" if by_words else "found by meaning"]
    if hit.together is not None:
        facts.append(f"{hit.together:.0%} of the words together")
    body = fill(_excerpt(hit.result), 96)
    if explain:
        body += "\n\n" + printable(str(hit.result.explanation)).rstrip()
    return f"{rank}. {one_line(hit.candidate.id)}  ({', '.join(facts)})\n{indent(body, '   ')}"
