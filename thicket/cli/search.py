"""`thicket search`: BM25 finds the candidates and their thickets order them."""

import json
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple
from unicodedata import normalize

import typer

from .. import limits, settings
from ..errors import InputError
from . import columns, options
from .console import progress, tell
from .texts import STANDARD_INPUT_HELP, texts_of

if TYPE_CHECKING:
    from ..reranker import Reranker
    from ..result import Result
    from ..retrieval.corpus_index import Candidate

_EXCERPT_CHARACTERS = 300
_TOGETHER = "Words together"


class Part(StrEnum):
    context = "context"
    connected = "connected"


class Hit(NamedTuple):
    candidate: "Candidate"
    result: "Result"
    together: float | None


def search(
    corpus: Annotated[str, typer.Argument(metavar="CORPUS", help=columns.CORPUS_HELP)],
    question: Annotated[
        str, typer.Argument(metavar="QUESTION", help=f"One or more sentences. {STANDARD_INPUT_HELP}")
    ],
    top_k: Annotated[int, typer.Option("--top-k", "-k", metavar="N", help="Hits to show.")] = 10,
    depth: Annotated[int, typer.Option(metavar="N", help="BM25 hits to re-rank; at least --top-k.")] = 100,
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
    """Search a corpus with BM25, then re-rank its best hits."""
    question = normalize("NFC", *texts_of(question))  # As the readers give the passages.
    limits.check_question(question)
    limits.check_candidates(max(depth, top_k))
    if min(top_k, depth) < 1:
        raise InputError("--top-k and --depth count hits. Give 1 or more.")
    if prefer and require:
        raise InputError("--prefer and --require exclude each other. Give one of them.")
    if not 0 <= min_share <= 1:
        raise InputError(f"--min-share is {min_share}. Give a number from 0 to 1.")

    from ..reranker import Reranker
    from ..retrieval.corpus import Corpus
    from ..retrieval.corpus_index import shortlist

    reranker = Reranker(
        store=store,
        parser=parser,
        encoder=encoder,
        method=method,
        weights=weights,
        blend=1.0 if method == "bm25" else blend,  # Here the corpus's own BM25 is at hand.
        device=device,
    )
    with progress("Reading the corpus"):
        candidates = shortlist(
            Corpus(corpus, id_column, tuple(text_columns or ())), question, max(depth, top_k), store
        )
    hits = _ranked(reranker, question, candidates, prefer or require)
    if prefer:
        hits.sort(key=lambda hit: -(hit.together or 0))
    if require:
        hits = [hit for hit in hits if (hit.together or 0) >= min_share]
    if not candidates:
        tell("No passage shares a word with the question, apart from words like 'the'.")
    elif require and len(hits) < top_k and len(candidates) == max(depth, top_k):
        tell(
            f"Only BM25's first {len(candidates):,} were checked for --require. Raise --depth to check more."
        )
    elif not hits:
        tell("No BM25 hit holds those words together. Lower --min-share, or use --prefer.")
    ranked = list(enumerate(hits[:top_k], 1))
    if as_json:
        print(json.dumps([_record(rank, hit, explain) for rank, hit in ranked], indent=2))
    elif ranked:
        print("\n\n".join(_paragraph(rank, hit, explain) for rank, hit in ranked))


def _ranked(
    reranker: "Reranker", question: str, candidates: list["Candidate"], within: Part | None
) -> list[Hit]:
    from ..analysis.bulk import batches

    if not candidates:
        return []
    passages = []
    with progress("Analysing passages", len(candidates)) as advance:
        asked = reranker.analyse(question)
        for batch in batches(candidate.text for candidate in candidates):
            passages += reranker.analyser.analyse(batch)
            advance(len(batch))
    results = reranker.rerank(asked, passages, first_stage=[candidate.score for candidate in candidates])
    if not within:
        return [Hit(candidates[result.index], result, None) for result in results]
    from ..discourse.contexts.proximity import together

    shares = [together(asked, passage, within.value) for passage in passages]
    return [Hit(candidates[result.index], result, shares[result.index]) for result in results]


def _record(rank: int, hit: Hit, explain: bool) -> dict[str, Any]:
    record = {
        "rank": rank,
        "id": hit.candidate.id,
        "score": hit.result.score,
        "bm25_rank": hit.result.index + 1,
        "bm25_score": hit.candidate.score,
        "text": hit.candidate.text,
    }
    if hit.together is not None:
        record["together"] = hit.together
    if explain:
        record["explanation"] = hit.result.explanation.to_dict()
    return record


def _paragraph(rank: int, hit: Hit, explain: bool) -> str:
    from textwrap import fill, indent

    from ..explain.render.characters import one_line, printable

    facts = [f"score {hit.result.score:.3f}", f"BM25 rank {hit.result.index + 1}"]
    if hit.together is not None:
        facts.append(f"{hit.together:.0%} of the words together")
    text = one_line(hit.candidate.text)
    if len(text) > _EXCERPT_CHARACTERS:
        text = text[:_EXCERPT_CHARACTERS].rsplit(" ", 1)[0] + " ..."
    body = fill(text, 96)
    if explain:
        body += "\n\n" + printable(str(hit.result.explanation)).rstrip()
    return f"{rank}. {one_line(hit.candidate.id)}  ({', '.join(facts)})\n{indent(body, '   ')}"
