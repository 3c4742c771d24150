"""The cost of analysis on one core: our stages beside Stanza's plain pipeline, and growth with the text."""

import tracemalloc
from collections.abc import Iterator, Sequence

import numpy as np

from thicket import Reranker
from thicket.analysis.pipeline import Pipeline, thicket_from
from thicket.compiled import stop_interpreting
from thicket.syntax.parser import COMPACT_MODELS, load_parser

from .installed import clocked

Row = tuple[str, ...]


def stage_rows(passages: Sequence[str], encoder: str) -> Iterator[Row]:
    import stanza
    import torch

    from thicket.syntax.stanza_pipeline import folder_options

    torch.set_num_threads(1)
    plain = stanza.Pipeline("en", device="cpu", logging_level="ERROR", **folder_options(COMPACT_MODELS))
    pipeline = Pipeline(encoder=encoder, threads=1)
    plain("It is warm.")
    stop_interpreting()
    pipeline.load()
    words = sum(len(passage.split()) for passage in passages)
    baseline, _ = clocked(lambda: plain.bulk_process(list(passages)))
    ours, parses = clocked(lambda: list(map(load_parser().parse, passages)))
    layers, _ = clocked(lambda: list(map(thicket_from, parses)))
    whole, thickets = clocked(lambda: pipeline.analyse(passages))
    yield "Stage, on one core", "words/s", "share of the plain pipeline's time"
    for name, seconds in {
        "Stanza's plain pipeline, on our models": baseline,
        "Our tokens, tags, lemmas and trees": ours,
        "Discourse layers and packing": layers,
        "Whole analysis, with the encoder": whole,
    }.items():
        yield name, f"{words / seconds:,.0f}", f"{seconds / baseline:.2f}"
    sizes = [len(thicket.to_bytes()) for thicket in thickets if 130 <= len(thicket.text.split()) <= 170]
    if sizes:
        yield (
            f"Stored size at 130 to 170 words: median {np.median(sizes):,.0f} bytes, most {max(sizes):,}",
            "",
            "",
        )


def growth_rows(passages: Sequence[str], encoder: str) -> Iterator[Row]:
    """One question against one passage, nothing cached, at a size and at ten times that size."""
    reranker = Reranker(encoder=encoder, threads=1)
    reranker.warm_up()
    prose = " ".join(passages).split()

    def rerank(words: list[str], size: int) -> None:
        texts = [" ".join(words[: size // 10]), " ".join(words[-size:])]
        question, passage = reranker.analyser.pipeline.analyse(texts)
        reranker.rerank(question, [passage])

    yield "Text", "100 + 1,000 words", "1,000 + 10,000 words", "times", "peak allocation, MB"
    for name, words in {
        "Prose": prose * (11_000 // len(prose) + 1),
        "One sentence repeated": "The tenant painted the wall, and it dried.".split() * 1250,
        "One word repeated": ["wall"] * 10_000,
    }.items():
        seconds, peaks = [], []
        for size in (1_000, 10_000):
            seconds.append(min(clocked(rerank, words, size)[0] for _ in range(2)))  # With warm word caches.
            tracemalloc.start()
            rerank(words, size)
            peaks.append(f"{tracemalloc.get_traced_memory()[1] / 2**20:.0f}")
            tracemalloc.stop()
        yield (
            name,
            *(f"{each:.2f} s" for each in seconds),
            f"{seconds[1] / seconds[0]:.1f}",
            " and ".join(peaks),
        )
